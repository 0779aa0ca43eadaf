<?xml version="1.0" encoding="UTF-8"?>
<algorithm name="lammps" version="1" about="Learnt from 4 recordings of up to 27 ranks">
  <param name="n" default="18" min="0" about="An edge of the whole problem"/>
  <param name="steps" default="40" type="whole" min="0" about="Steps of the main loop"/>

  <!-- The process grid. Ranks count along x first. -->
  <let name="shortest" value="largest_divisor(procs, cbrt(procs) + 1e-6)"/>
  <let name="middle" value="largest_divisor(div(procs, shortest), sqrt(procs / shortest) + 1e-6)"/>
  <param name="grid_x" default="div(procs, shortest * middle)" type="whole" min="1" about="Ranks along x, which wraps round"/>
  <param name="grid_y" default="middle" type="whole" min="1" about="Ranks along y, which wraps round"/>
  <param name="grid_z" default="shortest" type="whole" min="1" about="Ranks along z, which wraps round"/>
  <let name="grid_ranks" value="grid_x * grid_y * grid_z" min="procs" max="procs" about="The grid must hold all ranks"/>
  <function name="around" args="at by count" value="(at + by) % count"/>
  <function name="neighbour" args="r dx dy dz" value="around(r, dx, grid_x) + grid_x * around(div(r, grid_x), dy, grid_y) + grid_x * grid_y * around(div(r, grid_x * grid_y), dz, grid_z)"/>

  <!-- A rank's part of the problem. -->
  <let name="edge_x" value="n / grid_x"/>
  <let name="edge_y" value="n / grid_y"/>
  <let name="edge_z" value="n / grid_z"/>
  <param name="local_size" default="1.0 * edge_x * edge_y * edge_z" about="It follows from the labels"/>
  <let name="inner_share" value="1 - procs ^ (-1 / 3)" about="Of the parts' faces, those that meet another"/>
  <!-- What the formulas below miss at the sizes that were recorded. -->
  <function name="ramp" args="low high" value="min(max(log(max(local_size, low) / low) / log(high / low), 0), 1)"/>
  <let name="time_factor" value="1.122 - 0.073 * ramp(216, 499.7) - 0.089 * ramp(499.7, 1000)"/>
  <let name="size_factor" value="1.005 - 0.003 * ramp(216, 499.7) + 0.006 * ramp(499.7, 1000)"/>

  <param name="compute_cost" default="1" fit="1.6" about="The computing, over what was recorded"/>
  <param name="imbalance" default="0.030" min="0" max="1.79" about="By how much the slowest rank exceeds the mean"/>
  <param name="serial_share" default="0.000" min="0" max="1" about="Of the computing, what threads do not share"/>
  <provenance machine="desk" scalar="3.8e+09/s">
    <measured of="model" factor="1.172"/>
    <range name="procs" low="8" high="27"/>
    <range name="threads" low="1" high="1"/>
    <range name="local_size" low="215.8" high="1001"/>
  </provenance>

  <procedure name="shift" args="dx dy dz bytes" about="Send to the neighbour one way, and receive from the other">
    <let name="target" value="neighbour(rank, dx, dy, dz)"/>
    <let name="source" value="neighbour(rank, -dx, -dy, -dz)"/>
    <parallel>
      <if test="source ge 0 and source ne rank"><receive from="source"/></if>
      <if test="target ge 0 and target ne rank"><send to="target" size="bytes"/></if>
    </parallel>
  </procedure>
  <procedure name="halo1" args="x_size y_size z_size">
    <call procedure="shift" dx="0" dy="0" dz="-1" bytes="z_size"/>
    <call procedure="shift" dx="0" dy="-1" dz="0" bytes="y_size"/>
    <call procedure="shift" dx="-1" dy="0" dz="0" bytes="x_size"/>
  </procedure>
  <procedure name="halo2" args="x_size y_size z_size">
    <call procedure="shift" dx="0" dy="0" dz="1" bytes="z_size"/>
    <call procedure="shift" dx="0" dy="1" dz="0" bytes="y_size"/>
    <call procedure="shift" dx="1" dy="0" dz="0" bytes="x_size"/>
  </procedure>
  <procedure name="halo3" args="x_size y_size z_size">
    <call procedure="shift" dx="0" dy="0" dz="-1" bytes="z_size"/>
    <call procedure="shift" dx="0" dy="0" dz="1" bytes="z_size"/>
    <call procedure="shift" dx="0" dy="-1" dz="0" bytes="y_size"/>
    <call procedure="shift" dx="0" dy="1" dz="0" bytes="y_size"/>
    <call procedure="shift" dx="-1" dy="0" dz="0" bytes="x_size"/>
    <call procedure="shift" dx="1" dy="0" dz="0" bytes="x_size"/>
  </procedure>
  <procedure name="halo4" args="x_size y_size z_size">
    <call procedure="shift" dx="-1" dy="0" dz="0" bytes="x_size"/>
    <call procedure="shift" dx="1" dy="0" dz="0" bytes="x_size"/>
    <call procedure="shift" dx="0" dy="-1" dz="0" bytes="y_size"/>
    <call procedure="shift" dx="0" dy="1" dz="0" bytes="y_size"/>
    <call procedure="shift" dx="0" dy="0" dz="-1" bytes="z_size"/>
    <call procedure="shift" dx="0" dy="0" dz="1" bytes="z_size"/>
  </procedure>

  <process>
    <!-- Ranks differ in speed for the whole run. Which are the slow ones is made up. -->
    <let name="slowness" value="1 + imbalance * ((rank * 3 % 8 / 7) ^ 2 - 0.3571) / 0.6429"/>
    <let name="pace" value="compute_cost * slowness * time_factor * (1 + serial_share * (threads - 1))"/>
    <data name="heap" size="(1281761B + 1543B * local_size)"/>

    <!-- The set-up, with all else that is outside the main loop. -->
    <compute name="set-up" time="compute_cost * (4.53ms + 4.79us * local_size)"/>
    <repeat times="30">
      <broadcast name="set-up broadcast" size="12.07B"/>
    </repeat>
    <repeat times="2">
      <call procedure="halo1" name="set-up" x_size="2B" y_size="2B" z_size="2B"/>
      <call procedure="halo2" name="set-up" x_size="2B" y_size="2B" z_size="2B"/>
      <call procedure="halo3" name="set-up" x_size="168B * (edge_y + 3.5) * (edge_z + 3.5) * size_factor" y_size="168.3B * (edge_x + 1.5) * (edge_z + 1.5) * size_factor" z_size="168B * edge_x * edge_y * size_factor"/>
    </repeat>
    <call procedure="halo4" name="set-up" x_size="168B * (edge_y + 3.5) * (edge_z + 3.5) * size_factor" y_size="168.3B * (edge_x + 1.5) * (edge_z + 1.5) * size_factor" z_size="168B * edge_x * edge_y * size_factor"/>
    <repeat times="3">
      <reduce name="set-up reduce" size="8B"/>
    </repeat>
    <repeat times="70">
      <allreduce name="set-up allreduce" size="9.714B"/>
    </repeat>
    <scan name="set-up scan" size="8B"/>
    <repeat times="6">
      <barrier name="set-up barrier"/>
    </repeat>

    <repeat name="main loop" times="steps" index="step">
      <if test="step % 20 != 19">
        <compute name="AtomVec::pack_comm" time="pace * 4.93ns * (edge_x + 18) * (edge_y + 18) * (edge_z + 18)"/>
        <call procedure="halo3" name="CommBrick::forward_comm" x_size="167.9B * (edge_y + 3.5) * (edge_z + 3.5) * size_factor" y_size="168.2B * (edge_x + 1.5) * (edge_z + 1.5) * size_factor" z_size="167.9B * edge_x * edge_y * size_factor"/>
      </if>
      <if test="step % 20 == 19">
        <compute name="NPairHalfBinAtomonlyNewton::build" time="pace * 5.44us * local_size"/>
      </if>
      <compute name="PairLJCut::compute" time="pace * 1.3us * local_size"/>
      <call procedure="halo4" name="CommBrick::reverse_comm" x_size="167.7B * (edge_y + 3.5) * (edge_z + 3.5) * size_factor" y_size="168.1B * (edge_x + 1.5) * (edge_z + 1.5) * size_factor" z_size="167.9B * edge_x * edge_y * size_factor"/>
      <if test="step % 20 == 19">
        <call procedure="halo1" name="CommBrick::exchange" x_size="4B" y_size="4B" z_size="4B"/>
        <call procedure="halo2" name="CommBrick::exchange" x_size="4B" y_size="4B" z_size="4B"/>
        <call procedure="halo1" name="CommBrick::exchange" x_size="41.67B * edge_y * edge_z * size_factor" y_size="42.08B * edge_x * edge_z * size_factor" z_size="62.08B * edge_x * edge_y * size_factor"/>
        <call procedure="halo2" name="CommBrick::exchange" x_size="2256B" y_size="2296B" z_size="25.47B * (edge_x + 3.4) * (edge_y + 3.4) * size_factor"/>
        <call procedure="halo3" name="CommBrick::borders" x_size="4B" y_size="4B" z_size="4B"/>
        <call procedure="halo3" name="CommBrick::borders" x_size="(13008B + 474.1B * edge_y * edge_z) * size_factor" y_size="(4368B + 412.4B * local_size ^ (2 / 3)) * size_factor" z_size="335.3B * edge_x * edge_y * size_factor"/>
      </if>
    </repeat>
  </process>
</algorithm>
