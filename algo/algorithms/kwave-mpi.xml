<algorithm name="kwave-mpi" about="k-Wave's MPI solver: ultrasound on slabs of the grid, or on pencils or overlapping blocks">
  <include file="kwave-grid.xml"/>
  <let name="radial" value="axisymmetric" max="0" about="Only the OpenMP solver is axisymmetric"/>

  <param name="partitioning" default="slab" choices="slab pencil local" about="How the grid is cut; the released solver has slabs"/>
  <param name="fft_library" default="fftw" choices="fftw mkl" remembered="true" about="For each rank's own transforms"/>
  <param name="fft_efficiency" default="0.2" max="1" fit="1.3" about="The share of a core's peak that a radix-2 FFT reaches, as timed on FFTW alone"/>
  <param name="fft_passes" default="3" fit="1.3" about="How often an FFT reads and writes the array for each axis, as timed on FFTW alone"/>
  <param name="exchange_efficiency" default="0.2" max="1" fit="3" about="The share of the network's bandwidth that a transpose reaches; the measured runs do not show why it is low"/>
  <param name="match_time" default="50ns" fit="3" about="What each rank of a transpose adds to the handling of one send or receive"/>
  <include file="kwave-cpu-fft.xml"/>

  <let name="blocks" value="partitioning eq local ? procs : 1"/>
  <include file="kwave-blocks.xml"/>

  <!-- A block's transform is shared by y_parts x z_parts ranks. They hold pencils along x, then along y, then along z, with a
       transpose in between. Slabs are pencils with one part along y, or in 2-D along z, and so have one transpose. -->
  <let name="sharers" value="div(procs, blocks)"/>
  <let name="y_parts" value="dims eq 2 ? sharers : partitioning eq pencil ? largest_divisor(sharers, sqrt(sharers)) : 1"/>
  <let name="z_parts" value="div(sharers, y_parts)"/>
  <let name="x_modes" value="div(block_nx, 2) + 1"/>
  <!-- FFTW gives each rank ceil(n / parts) until none are left, so the last ranks may be idle. -->
  <function name="slab" args="n parts r" value="max(0, min(ceil_div(n, parts), n - r * ceil_div(n, parts)))"/>
  <function name="busy_ranks" args="n parts" value="ceil_div(n, ceil_div(n, parts))"/>
  <!-- MPI looks through all the ranks, idle ones too, for each send and each receive. -->
  <function name="matching" args="from to parts" value="match_time * parts * (busy_ranks(from, parts) + busy_ranks(to, parts))"/>
  <let name="xy_matching" value="matching(block_ny, x_modes, y_parts)"/>
  <let name="yz_matching" value="matching(block_nz, block_ny, z_parts)"/>
  <let name="plane_passes" value="fft_passes * (1 + (y_parts eq 1)) + (y_parts gt 1) + (z_parts gt 1)"/>

  <!-- A pass reads an array of complex floats and writes another. A transpose takes one on each side of its exchange. -->
  <procedure name="local_fft" args="flop modes passes">
    <if test="modes">
      <compute name="fft" type="float" count="flop"/>
      <compute name="traffic" bytes="16B * modes * passes" working_set="16B * modes"/>
    </if>
  </procedure>
  <procedure name="along_x">
    <if test="y_parts gt 1"><call procedure="local_fft" name="x" flop="my_x_flop" modes="my_x_modes" passes="fft_passes + 1"/></if>
  </procedure>
  <!-- Where no transpose lies between them, x and y are done plane by plane. -->
  <procedure name="along_y">
    <call procedure="local_fft" name="planes" flop="my_plane_flop" modes="my_y_modes" passes="plane_passes"/>
  </procedure>
  <procedure name="along_z">
    <if test="dims eq 3"><call procedure="local_fft" name="z" flop="my_z_flop" modes="my_z_modes" passes="fft_passes + (z_parts gt 1)"/></if>
  </procedure>
  <!-- A rank cuts each pencil that it holds, of length `to`, among its peers. -->
  <procedure name="transpose_xy" args="held to">
    <if test="y_parts gt 1">
      <alltoall name="transpose" group="same_z" algorithm="together" efficiency="exchange_efficiency" type="complex-float"
                count="held * slab(to, y_parts, peer)"/>
      <sleep name="message matching" time="xy_matching"/>
    </if>
  </procedure>
  <procedure name="transpose_yz" args="held to">
    <if test="z_parts gt 1">
      <alltoall name="transpose" group="same_y" algorithm="together" efficiency="exchange_efficiency" type="complex-float"
                count="held * slab(to, z_parts, peer)"/>
      <sleep name="message matching" time="yz_matching"/>
    </if>
  </procedure>

  <procedure name="fft" args="to_spectrum">
    <if test="to_spectrum">
      <call procedure="swap_overlap"/>
      <call procedure="along_x"/>
      <call procedure="transpose_xy" held="my_x_pencils" to="x_modes"/>
      <call procedure="along_y"/>
      <call procedure="transpose_yz" held="my_y_pencils" to="block_ny"/>
      <call procedure="along_z"/>
    </if>
    <else>
      <call procedure="along_z"/>
      <call procedure="transpose_yz" held="my_z_pencils" to="block_nz"/>
      <call procedure="along_y"/>
      <call procedure="transpose_xy" held="my_y_pencils" to="block_ny"/>
      <call procedure="along_x"/>
    </else>
  </procedure>
  <procedure name="loop" args="traffic physics spectral">
    <let name="items" value="spectral ? my_z_modes : my_points"/>
    <if test="items"><compute name="loop" bytes="items * (traffic + physics)"/></if>
  </procedure>
  <procedure name="save" args="size">
    <if test="compression"><compute name="deflate" time="deflate_time(size * my_share)" serial="true"/></if>
    <write name="write" size="size * my_share"/>
  </procedure>
  <include file="kwave-step.xml"/>

  <process>
    <let name="my_y" value="rank % y_parts"/>
    <let name="my_z" value="div(rank, y_parts) % z_parts"/>
    <group name="same_z" color="my_z"/>
    <group name="same_y" color="my_y"/>
    <let name="my_planes" value="slab(block_nz, z_parts, my_z)"/>
    <let name="my_columns" value="slab(x_modes, y_parts, my_y)"/>
    <let name="my_x_pencils" value="slab(block_ny, y_parts, my_y) * my_planes"/>
    <let name="my_y_pencils" value="my_columns * my_planes"/>
    <let name="my_z_pencils" value="my_columns * slab(block_ny, z_parts, my_z)"/>
    <let name="my_points" value="block_nx * my_x_pencils"/>
    <let name="my_share" value="my_points / block_points / blocks"/>
    <let name="my_x_modes" value="x_modes * my_x_pencils"/>
    <let name="my_y_modes" value="my_y_pencils * block_ny"/>
    <let name="my_z_modes" value="my_z_pencils * block_nz"/>
    <let name="my_x_flop" value="stage_flop * my_points * real_stages(block_nx)"/>
    <let name="my_plane_flop" value="(y_parts eq 1) * my_x_flop + stage_flop * 2 * my_y_modes * complex_stages(block_ny)"/>
    <let name="my_z_flop" value="stage_flop * 2 * my_z_modes * complex_stages(block_nz)"/>
    <data name="fields" type="float" count="field_arrays * my_points"/>
    <data name="medium" type="float" count="medium_arrays * my_points"/>
    <data name="spectra" type="float" count="spectral_arrays * max(my_x_modes, my_y_modes, my_z_modes)"/>
    <data name="output" size="(output_size + hdf5_size) * my_share"/>
    <data name="program" size="program_size(29MiB, my_points)"/>
    <call procedure="time_loop"/>
  </process>
</algorithm>
