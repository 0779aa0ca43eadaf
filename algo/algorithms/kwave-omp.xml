<algorithm name="kwave-omp" about="k-Wave's OpenMP solver: ultrasound on the cores of one node">
  <include file="kwave-grid.xml"/>

  <param name="fft_library" default="fftw" choices="fftw mkl" remembered="true" about="The solver takes FFTW when built with GCC, and MKL with Intel's compiler"/>
  <param name="fft_efficiency" default="0.3" max="1" fit="2" about="The share of a core's peak that a radix-2 FFT reaches in cache"/>
  <param name="fft_passes" default="1.5" fit="1.5" about="How often an FFT reads and writes the array for each axis"/>
  <param name="barrier_time" default="2us" fit="2" about="To start and end one parallel loop"/>
  <include file="kwave-cpu-fft.xml"/>

  <let name="grid_modes" value="(div(nx, 2) + 1) * ny * nz" about="The half spectrum of a real field"/>
  <!-- The radius takes cosine and sine transforms of real columns. The more twos in nx, the fewer sets of the cache a column falls in. -->
  <let name="y_stages" value="axisymmetric ? fftw_scalar(ny) + gcd(nx, 1024) / 8 : complex_stages(ny)"/>
  <let name="fft_flop" value="stage_flop * grid_points * (real_stages(nx) + y_stages + complex_stages(nz))"/>
  <!-- A row that is no whole number of 64-byte cache lines drags in one more. -->
  <let name="row_waste" value="nx % 16 ? 1 + 16 / nx : 1"/>
  <let name="fft_traffic" value="16B * grid_modes * dims * fft_passes * row_waste"/>

  <procedure name="fft" args="to_spectrum">
    <compute name="barrier" time="dims * barrier_time" serial="true"/>
    <compute name="fft" type="float" count="fft_flop"/>
    <!-- Each axis reads what other threads wrote, on either socket, so no cache serves it. -->
    <if test="threads gt 1"><compute name="traffic" bytes="fft_traffic" working_set="1EB"/></if>
    <else><compute name="traffic" bytes="fft_traffic"/></else>
  </procedure>

  <procedure name="loop" args="traffic physics spectral">
    <let name="items" value="spectral ? grid_modes : grid_points"/>
    <compute name="barrier" time="barrier_time" serial="true"/>
    <compute name="loop" bytes="items * traffic"/>
    <!-- The added terms pass from loop to loop in half a dozen arrays, which a cache holds sooner than all the data. -->
    <if test="physics gt 0B"><compute name="physics" bytes="items * physics" working_set="6 * 4B * grid_points"/></if>
  </procedure>

  <procedure name="save" args="size">
    <if test="compression"><compute name="deflate" time="deflate_time(size)" serial="true"/></if>
    <write name="write" size="size"/>
  </procedure>
  <include file="kwave-step.xml"/>

  <process threads="spread">
    <data name="fields" type="float" count="field_arrays * grid_points"/>
    <data name="medium" type="float" count="medium_arrays * grid_points"/>
    <data name="spectra" type="float" count="spectral_arrays * grid_modes"/>
    <data name="output" size="output_size + hdf5_size"/>
    <data name="program" size="program_size(fft_library eq fftw ? 20.5MiB + 0.5MiB * threads : 29MiB, grid_points)"/>
    <call procedure="time_loop"/>
  </process>
</algorithm>
