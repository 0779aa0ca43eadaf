<?xml version="1.0" encoding="UTF-8"?>
<algorithm name="lammps" version="1" about="Learnt from 4 recordings of up to 27 ranks">
  <param name="n" default="18" min="0" about="An edge of the whole problem"/>
  <param name="steps" default="80" type="whole" min="0" about="Steps of the main loop"/>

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
  <let name="size_factor" value="1.006 - 0.022 * ramp(216, 444.4) + 0.024 * ramp(444.4, 729) - 0.003 * ramp(729, 1000) - 0.006 * ramp(1000, 1250)"/>
  <let name="warm_up" value="1 - 3.33 / max(steps, 15)" about="The first 15 steps cost less, which is spread over all"/>

  <param name="imbalance" default="0.019" min="0" max="0.99" about="By how much the slowest rank exceeds the mean"/>
  <param name="serial_share" default="0.000" min="0" max="1" about="Of the computing, what threads do not share"/>
  <provenance machine="vm" scalar="2.636e+09/s">
    <measured of="model" factor="1.053"/>
    <!-- On another machine the program has another build, too. -->
    <assumed of="compute" factor="1.45"/>
    <!-- A phase may move the memory that it touches more than once. -->
    <assumed of="memory" factor="1.6"/>
    <range name="procs" low="8" high="27"/>
    <range name="threads" low="1" high="1"/>
    <range name="local_size" low="215.8" high="1001"/>
  </provenance>

  <procedure name="shift" args="target source bytes" about="Send to the neighbour one way, and receive from the other">
    <parallel>
      <if test="source ge 0 and source ne rank"><receive from="source"/></if>
      <if test="target ge 0 and target ne rank"><send to="target" size="bytes"/></if>
    </parallel>
  </procedure>
  <procedure name="halo1" args="x_size y_size z_size">
    <call procedure="shift" target="below" source="above" bytes="z_size"/>
    <call procedure="shift" target="south" source="north" bytes="y_size"/>
    <call procedure="shift" target="west" source="east" bytes="x_size"/>
  </procedure>
  <procedure name="halo2" args="x_size y_size z_size">
    <call procedure="shift" target="above" source="below" bytes="z_size"/>
    <call procedure="shift" target="north" source="south" bytes="y_size"/>
    <call procedure="shift" target="east" source="west" bytes="x_size"/>
  </procedure>
  <procedure name="halo3" args="x_size y_size z_size">
    <call procedure="shift" target="below" source="above" bytes="z_size"/>
    <call procedure="shift" target="above" source="below" bytes="z_size"/>
    <call procedure="shift" target="south" source="north" bytes="y_size"/>
    <call procedure="shift" target="north" source="south" bytes="y_size"/>
    <call procedure="shift" target="west" source="east" bytes="x_size"/>
    <call procedure="shift" target="east" source="west" bytes="x_size"/>
  </procedure>
  <procedure name="halo4" args="x_size y_size z_size">
    <call procedure="shift" target="west" source="east" bytes="x_size"/>
    <call procedure="shift" target="east" source="west" bytes="x_size"/>
    <call procedure="shift" target="south" source="north" bytes="y_size"/>
    <call procedure="shift" target="north" source="south" bytes="y_size"/>
    <call procedure="shift" target="below" source="above" bytes="z_size"/>
    <call procedure="shift" target="above" source="below" bytes="z_size"/>
  </procedure>

  <process>
    <!-- Ranks differ in speed for the whole run. Which are the slow ones is made up. -->
    <let name="slowness" value="1 + imbalance * (rank * 3 % 8 / 3.5 - 1)"/>
    <let name="pace" value="slowness * warm_up * (1 + serial_share * (threads - 1))"/>
    <let name="below" value="neighbour(rank, 0, 0, -1)"/>
    <let name="south" value="neighbour(rank, 0, -1, 0)"/>
    <let name="west" value="neighbour(rank, -1, 0, 0)"/>
    <let name="east" value="neighbour(rank, 1, 0, 0)"/>
    <let name="north" value="neighbour(rank, 0, 1, 0)"/>
    <let name="above" value="neighbour(rank, 0, 0, 1)"/>
    <data name="heap" size="(1456881B + 1507B * local_size)"/>

    <!-- The set-up, with all else that is outside the main loop. -->
    <compute name="set-up" time="(4.94ms + 6.67us * local_size)" bytes="(3132924B + 4228B * local_size)"/>
    <repeat times="32" merged="true">
      <broadcast name="set-up broadcast" size="16.62B"/>
    </repeat>
    <repeat times="2" merged="true">
      <call procedure="halo1" name="set-up" x_size="2B" y_size="2B" z_size="2B"/>
      <call procedure="halo2" name="set-up" x_size="2B" y_size="2B" z_size="2B"/>
      <call procedure="halo3" name="set-up" x_size="168B * (edge_y + 3.5) * (edge_z + 3.5) * size_factor" y_size="168B * edge_x * (edge_z + 3.5) * size_factor" z_size="168B * edge_x * edge_y * size_factor"/>
    </repeat>
    <call procedure="halo4" name="set-up" x_size="168B * (edge_y + 3.5) * (edge_z + 3.5) * size_factor" y_size="168B * edge_x * (edge_z + 3.5) * size_factor" z_size="168B * edge_x * edge_y * size_factor"/>
    <repeat times="3" merged="true">
      <reduce name="set-up reduce" size="8B"/>
    </repeat>
    <repeat times="70" merged="true">
      <allreduce name="set-up allreduce" size="9.714B"/>
    </repeat>
    <scan name="set-up scan" size="8B"/>
    <repeat times="6" merged="true">
      <barrier name="set-up barrier"/>
    </repeat>

    <repeat name="main loop" times="steps" index="step">
      <if test="step % 20 != 19">
        <compute name="FixNVE::initial_integrate" time="pace * 28.7ns * (edge_x + 4.5) * (edge_y + 4.5) * (edge_z + 4.5)" bytes="309.6B * (edge_x + 4.5) * (edge_y + 4.5) * (edge_z + 4.5)"/>
        <call procedure="halo3" name="CommBrick::forward_comm" x_size="166.8B * (edge_y + 3.5) * (edge_z + 3.5) * size_factor" y_size="166.8B * edge_x * (edge_z + 3.5) * size_factor" z_size="166.8B * edge_x * edge_y * size_factor"/>
      </if>
      <if test="step % 20 == 19">
        <compute name="NPairHalfBinAtomonlyNewton::build" time="pace * 6.88us * local_size"/>
      </if>
      <compute name="PairLJCut::compute" time="pace * 1.87us * local_size" bytes="2991B * local_size"/>
      <call procedure="halo4" name="CommBrick::reverse_comm" x_size="168.2B * (edge_y + 3.4) * (edge_z + 3.4) * size_factor" y_size="168.2B * edge_x * (edge_z + 3.4) * size_factor" z_size="168.2B * edge_x * edge_y * size_factor"/>
      <if test="step % 20 == 19">
        <call procedure="halo1" name="CommBrick::exchange" x_size="4B" y_size="4B" z_size="4B"/>
        <call procedure="halo2" name="CommBrick::exchange" x_size="4B" y_size="4B" z_size="4B"/>
        <call procedure="halo1" name="CommBrick::exchange" x_size="30.78B * edge_y * edge_z * size_factor" y_size="31.59B * edge_x * edge_z * size_factor" z_size="48.46B * local_size ^ (2 / 3) * size_factor"/>
        <call procedure="halo2" name="CommBrick::exchange" x_size="28.4B * edge_y * edge_z * size_factor" y_size="29.19B * edge_x * edge_z * size_factor" z_size="48.93B * edge_x * edge_y * size_factor"/>
        <call procedure="halo3" name="CommBrick::borders" x_size="4B" y_size="4B" z_size="4B"/>
        <call procedure="halo3" name="CommBrick::borders" x_size="333.7B * (edge_y + 3.4) * (edge_z + 3.4) * size_factor" y_size="333.7B * edge_x * (edge_z + 3.4) * size_factor" z_size="333.7B * edge_x * edge_y * size_factor"/>
      </if>
    </repeat>
  </process>
</algorithm>
