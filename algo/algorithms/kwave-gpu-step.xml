<algorithm name="kwave-gpu-step" about="k-Wave's time loop on a GPU's block of the grid, for inclusion">
  <!-- The including solver says in `blocks` how many GPUs there are. -->
  <let name="radial" value="axisymmetric" max="0" about="Only the OpenMP solver is axisymmetric"/>
  <include file="kwave-blocks.xml"/>

  <param name="fft_passes" default="1.5" fit="1.5" about="How often an FFT reads and writes the array for each axis"/>
  <param name="prime_passes" default="10" fit="2" about="Passes that a large prime factor adds for its axis"/>
  <param name="launch_time" default="10us" fit="1.5" about="To start one kernel"/>

  <let name="block_modes" value="(div(block_nx, 2) + 1) * block_ny * block_nz" about="The half spectrum of a real field"/>
  <!-- cuFFT is bound by memory, so lengths cost by their passes. Bluestein's method makes two FFTs
       and three products on an array padded two- to fourfold. Factors up to 11 show no penalty. -->
  <function name="axis_passes" args="n weight" value="(n gt 1) * fft_passes * (1 + odd_radix_cost * odd_share(n)) + weight * prime_passes * roughness(n, 11)"/>
  <!-- An odd nx cannot be transformed as half as many complex points, so a large factor in it costs twice as much. -->
  <let name="fft_traffic" value="16B * block_modes * (axis_passes(block_nx, 1 + block_nx % 2) + axis_passes(block_ny, 1) + axis_passes(block_nz, 1))"/>

  <procedure name="fft" args="to_spectrum">
    <if test="to_spectrum"><call procedure="swap_overlap"/></if>
    <compute name="launch" time="dims * launch_time"/>
    <compute name="fft" type="float" count="2.5 * block_points * log2(block_points)" bytes="fft_traffic"/>
  </procedure>
  <procedure name="loop" args="traffic physics spectral">
    <compute name="launch" time="launch_time"/>
    <compute name="loop" bytes="(spectral ? block_modes : block_points) * (traffic + physics)"/>
  </procedure>
  <procedure name="save" args="size">
    <if test="compression"><sleep name="deflate" time="deflate_time(size / blocks)"/></if>
    <write name="write" size="size / blocks"/>
  </procedure>
  <include file="kwave-step.xml"/>
</algorithm>
