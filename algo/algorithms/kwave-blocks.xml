<algorithm name="kwave-blocks" about="The local Fourier basis, for inclusion">
  <!-- The including solver says in `blocks` into how many the grid is cut. Each process transforms its own block and an
       overlap around it, and swaps only that overlap with its neighbours. -->
  <param name="overlap" default="16" type="whole" min="1" ranged="false" about="Points that a block of the local Fourier basis reaches into each neighbour"/>

  <!-- As near to cubes as the count allows. -->
  <let name="blocks_x" value="largest_divisor(blocks, max(1, 1.2 * nx * (blocks / grid_points) ^ (1 / dims)))"/>
  <let name="blocks_y" value="dims eq 2 ? div(blocks, blocks_x) : largest_divisor(div(blocks, blocks_x), max(1, 1.2 * sqrt(blocks / blocks_x * ny / nz)))"/>
  <let name="blocks_z" value="div(blocks, blocks_x * blocks_y)"/>
  <function name="room" args="n parts" value="parts gt 1 ? div(n, parts) : overlap"/>
  <let name="thinnest_block" value="min(room(nx, blocks_x), room(ny, blocks_y), room(nz, blocks_z))" min="overlap"
       about="A block must be as thick as the overlap; take fewer processes, or a count with smaller factors"/>

  <!-- An overlap may always be wider, so a block is padded to a length that suits the FFT. -->
  <function name="padded" args="n parts" value="parts gt 1 ? 4 * next_smooth(ceil_div(ceil_div(n, parts) + 2 * overlap, 4)) : n"/>
  <let name="block_nx" value="padded(nx, blocks_x)"/>
  <let name="block_ny" value="padded(ny, blocks_y)"/>
  <let name="block_nz" value="padded(nz, blocks_z)"/>
  <let name="block_points" value="block_nx * block_ny * block_nz"/>

  <!-- The grid is periodic. `stride` ranks lie between neighbours on this axis. -->
  <procedure name="swap_faces" args="parts stride side">
    <if test="parts gt 1">
      <let name="at" value="div(rank, stride) % parts"/>
      <let name="next" value="rank + ((at + 1) % parts - at) * stride"/>
      <let name="previous" value="rank + ((at - 1) % parts - at) * stride"/>
      <parallel>
        <send name="send overlap" to="next" type="float" count="overlap * div(block_points, side)"/>
        <send name="send overlap" to="previous" type="float" count="overlap * div(block_points, side)"/>
        <receive name="receive overlap" from="previous"/>
        <receive name="receive overlap" from="next"/>
      </parallel>
    </if>
  </procedure>
  <!-- One axis after another, which carries the edges and corners along. -->
  <procedure name="swap_overlap">
    <if test="blocks gt 1">
      <call procedure="swap_faces" parts="blocks_x" stride="1" side="block_nx"/>
      <call procedure="swap_faces" parts="blocks_y" stride="blocks_x" side="block_ny"/>
      <call procedure="swap_faces" parts="blocks_z" stride="blocks_x * blocks_y" side="block_nz"/>
      <!-- The overlap is packed, and unpacked under a bell that makes the block periodic. -->
      <compute name="bell" bytes="16B * (block_points - grid_points / blocks)"/>
    </if>
  </procedure>
</algorithm>
