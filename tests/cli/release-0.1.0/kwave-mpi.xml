<?xml version="1.0" encoding="UTF-8"?>
<algorithm name="kwave-mpi" about="k-Wave's MPI solver: ultrasound on slabs of the grid, with a transpose in every FFT">
  
  <param name="nx" default="256" type="whole" min="2" max="100000" about="Grid points along x, boundary layer included"/>
  <param name="ny" default="256" type="whole" min="2" max="100000" about="Grid points along y"/>
  <param name="nz" default="256" type="whole" min="1" max="100000" about="Grid points along z; 1 for a 2-D run"/>
  <param name="nt" default="1000" type="whole" min="1" about="Time steps"/>

  <!-- The physics defaults to the costliest, so a forgotten flag never gives too short a time. -->
  <param name="nonlinear" default="1" type="flag" about="Nonlinear propagation"/>
  <param name="absorbing" default="1" type="whole" min="0" max="2" about="0 lossless, 1 power law, 2 Stokes"/>
  <param name="heterogeneous" default="1" type="flag" about="The medium varies in space"/>
  <param name="source_steps" default="0" type="whole" min="0" about="Steps on which a source of mode 2 is active"/>
  <param name="sensor_points" default="0" type="whole" min="0" about="Points that are sampled on every step"/>

  <param name="physics_cost" default="1" fit="2" about="Scales the memory traffic that absorption, nonlinearity and heterogeneity add"/>
  <param name="odd_radix_cost" default="0.5" fit="2" about="Extra cost of an FFT stage of radix 3, 5 or 7, as a share of radix 2's"/>

  <let name="dims" value="nz gt 1 ? 3 : 2"/>
  <let name="power_law" value="absorbing eq 1"/>
  <let name="grid_points" value="nx * ny * nz"/>
  <let name="grid_modes" value="(div(nx, 2) + 1) * ny * nz" about="The half spectrum of a real field"/>

  <!-- Pressure, an initial pressure and three scratch arrays; then velocity, its gradient and density for each axis. -->
  <let name="field_arrays" value="5 + 3 * dims"/>
  <!-- Sound speed; density, also on each staggered grid; B/A; the two absorption coefficients. -->
  <let name="medium_arrays" value="heterogeneous * (2 + dims + nonlinear + 2 * power_law)"/>
  <let name="spectral_arrays" value="2 * dims + 1 + 2 * power_law + (source_steps gt 0)"/>
  <!-- The program, its libraries and the FFT plans: what the manual's table shows beyond the arrays. -->
  <function name="program_size" args="points" value="29MiB + 48B * points ^ (2 / 3)"/>

  <!-- The cost of a length against that of a power of two, by the share of its stages that are not radix 2. -->
  <function name="radix_factor" args="n" value="n gt 1 ? 1 + odd_radix_cost * (1 - multiplicity(n, 2) / log2(n)) : 0"/>
  <!-- A factor that the library has no kernel for costs in proportion to its size, until Rader's or
       Bluestein's method takes over, whose cost is level. From 0 for a fast length up to 1. -->
  <function name="roughness" args="n fast" value="min(1, max(0, largest_prime_factor(n) - fast) / 40)"/>
  <!-- Along x the field is real. An even length is transformed as half as many complex points; an odd one
       with a large factor cannot be, so that factor costs twice as much. -->
  <let name="x_rough_weight" value="1 + nx % 2"/>
  <!-- For each point and axis: a real FFT takes 2.5 flop a stage. -->
  <function name="axis_flop" args="n fast rough_stages" value="2.5 * (log2(n) * radix_factor(n) + rough_stages * roughness(n, fast))"/>


  <param name="fft_efficiency" default="0.15" max="1" fit="2" about="The share of a core's peak that FFTW reaches at radix 2"/>
  <param name="prime_stages" default="50" fit="1.5" about="Radix-2 stages that a large prime factor adds: two FFTs of 9 stages, padded 2.8-fold"/>
  <param name="reorder_time" default="80ns" fit="2" about="To bring one mode into or out of the transposed order; a memory latency, as a first guess"/>
  <param name="match_time" default="50ns" fit="3" about="What each rank of the job adds to the handling of one send or receive"/>

  <!-- Real space is cut along z and the spectrum along y; in 2-D, along y and x. -->
  <let name="planes" value="nz gt 1 ? nz : ny"/>
  <let name="columns" value="nz gt 1 ? ny : div(nx, 2) + 1"/>
  <!-- FFTW gives each rank ceil(n / procs) until none are left, so the last ranks may be idle. -->
  <function name="slab" args="n r" value="max(0, min(ceil_div(n, procs), n - r * ceil_div(n, procs)))"/>
  <function name="busy_ranks" args="n" value="ceil_div(n, ceil_div(n, procs))"/>
  <let name="pencil" value="div(grid_modes, planes * columns)" about="Modes that a plane and a column share"/>

  <!-- FFTW has kernels for factors up to 7. -->
  <function name="axis_cost" args="n" value="axis_flop(n, 7, prime_stages) / fft_efficiency"/>
  <let name="plane_flop" value="grid_points * (axis_cost(nx) + (nz gt 1) * axis_cost(ny))"/>
  <let name="column_flop" value="2 * grid_modes * axis_cost(planes)"/>

  <!-- MPI looks through all ranks, idle ones too, for each request. Uneven slabs take MPI_Alltoallv, with a
       request for each send and each receive; even ones take MPI_Alltoall, which pairs them. -->
  <let name="even" value="planes % procs eq 0 and columns % procs eq 0"/>
  <let name="matching" value="match_time * procs * (even ? procs : busy_ranks(planes) + busy_ranks(columns))"/>

  <procedure name="local_fft" args="flop traffic held">
    <if test="flop">
      <compute name="fft" type="float" count="flop"/>
      <compute name="traffic" bytes="traffic" working_set="held"/>
    </if>
  </procedure>
  <procedure name="fft_planes">
    <call procedure="local_fft" name="planes" flop="my_plane_flop" traffic="my_plane_traffic" held="my_plane_bytes"/>
  </procedure>
  <procedure name="fft_columns">
    <call procedure="local_fft" name="columns" flop="my_column_flop" traffic="my_column_traffic" held="my_column_bytes"/>
    <if test="my_column_share">
      <compute name="reorder" time="reorder_time * grid_modes * my_column_share"/>
    </if>
  </procedure>
  <procedure name="transpose" args="from to">
    <alltoall name="transpose" type="complex-float" count="pencil * slab(from, rank) * slab(to, peer)"/>
    <sleep name="message matching" time="matching"/>
  </procedure>
  <procedure name="fft" args="to_spectrum">
    <if test="to_spectrum">
      <call procedure="fft_planes"/>
      <call procedure="transpose" from="planes" to="columns"/>
      <call procedure="fft_columns"/>
    </if>
    <else>
      <call procedure="fft_columns"/>
      <call procedure="transpose" from="columns" to="planes"/>
      <call procedure="fft_planes"/>
    </else>
  </procedure>
  <procedure name="loop" args="traffic physics spectral">
    <let name="share" value="spectral ? my_column_share : my_plane_share"/>
    <if test="share"><compute name="loop" bytes="share * (traffic + physics)"/></if>
  </procedure>
  
  <!--
    The including solver declares two procedures:
      fft(to_spectrum)                  one transform of the whole grid
      loop(traffic, physics, spectral)  one element-wise loop, and its two kinds of bytes over the whole grid
  -->
  <procedure name="forward"><call procedure="fft" name="forward" to_spectrum="1"/></procedure>
  <procedure name="inverse"><call procedure="fft" name="inverse" to_spectrum="0"/></procedure>

  <!-- plain: the arrays of floats that a loop reads and writes in a linear, lossless, homogeneous
       medium. extra: those that other physics adds. -->
  <procedure name="field_loop" args="plain extra">
    <call procedure="loop" spectral="0" traffic="4B * grid_points * plain" physics="4B * grid_points * extra * physics_cost"/>
  </procedure>
  <procedure name="spectral_loop" args="plain extra">
    <call procedure="loop" spectral="1" traffic="4B * grid_modes * plain" physics="4B * grid_modes * extra * physics_cost"/>
  </procedure>

  <procedure name="gradient" args="fields">
    <repeat times="fields"><call procedure="forward"/></repeat>
    <call procedure="spectral_loop" name="gradient" plain="2 * fields + 1 + 2 * dims" extra="0"/>
    <repeat times="dims"><call procedure="inverse"/></repeat>
  </procedure>

  <procedure name="absorption">
    <if test="nonlinear">
      <call procedure="field_loop" name="pressure terms" plain="0" extra="2 * dims + 3 + 2 * heterogeneous"/>
    </if>
    <else>
      <call procedure="field_loop" name="density sum" plain="0" extra="dims + 1"/>
      <call procedure="field_loop" name="divergence" plain="0" extra="dims + 1 + heterogeneous"/>
    </else>
    <repeat times="2"><call procedure="forward"/></repeat>
    <call procedure="spectral_loop" name="absorption" plain="0" extra="10"/>
    <repeat times="2"><call procedure="inverse"/></repeat>
  </procedure>

  <procedure name="time_step" args="source">
    <call procedure="gradient" fields="1"/>
    <repeat times="dims">
      <call procedure="field_loop" name="velocity" plain="3" extra="heterogeneous"/>
    </repeat>
    <call procedure="gradient" fields="dims"/>
    <call procedure="field_loop" name="density" plain="3 * dims" extra="heterogeneous"/>
    <if test="source">
      <call procedure="forward"/>
      <call procedure="spectral_loop" name="source" plain="5" extra="0"/>
      <call procedure="inverse"/>
    </if>
    <if test="power_law"><call procedure="absorption"/></if>
    <call procedure="field_loop" name="pressure" plain="power_law ? 4 : dims + 1" extra="heterogeneous * (power_law or nonlinear ? 3 : 1)"/>
    <if test="sensor_points gt 0">
      <call procedure="field_loop" name="sensor" plain="4 * sensor_points / grid_points" extra="0"/>
    </if>
  </procedure>

  <procedure name="time_loop">
    <if test="source_steps gt 0">
      <repeat name="steps with a source" times="min(nt, source_steps)">
        <call procedure="time_step" source="1"/>
      </repeat>
    </if>
    <repeat name="steps" times="max(0, nt - source_steps)">
      <call procedure="time_step" source="0"/>
    </repeat>
  </procedure>


  <process>
    <let name="my_plane_share" value="slab(planes, rank) / planes"/>
    <let name="my_column_share" value="slab(columns, rank) / columns"/>
    <let name="my_plane_flop" value="my_plane_share * plane_flop"/>
    <let name="my_column_flop" value="my_column_share * column_flop"/>
    <!-- A pass reads one slab of complex floats and writes another. Each axis takes one, and so does the transpose. -->
    <let name="my_plane_bytes" value="16B * grid_modes * my_plane_share"/>
    <let name="my_column_bytes" value="16B * grid_modes * my_column_share"/>
    <let name="my_plane_traffic" value="my_plane_bytes * dims"/>
    <let name="my_column_traffic" value="my_column_bytes * 2"/>
    <let name="my_points" value="div(grid_points, planes) * slab(planes, rank)"/>
    <data name="fields" type="float" count="field_arrays * my_points"/>
    <data name="medium" type="float" count="medium_arrays * my_points"/>
    <data name="spectra" type="float" count="spectral_arrays * pencil * planes * slab(columns, rank)"/>
    <data name="program" size="program_size(my_points) + 12B * sensor_points * my_plane_share"/>
    <call procedure="time_loop"/>
  </process>
</algorithm>
