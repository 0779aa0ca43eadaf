<algorithm name="pencils" about="A 3-D FFT on a square of processes: all-to-alls in rows, then in columns">
  <param name="n" default="2048" type="whole"/>
  <param name="steps" default="1000" type="whole"/>
  <let name="side" value="largest_divisor(procs, sqrt(procs))"/>
  <let name="points" value="n ^ 3 / procs"/>
  <process>
    <group name="row" color="div(rank, side)"/>
    <group name="column" color="rank % side"/>
    <repeat times="steps">
      <compute name="fft" count="5 * points * log2(n)" bytes="32B * points"/>
      <alltoall name="rows" group="row" size="16B * points / row.procs"/>
      <compute name="fft" count="5 * points * log2(n)" bytes="32B * points"/>
      <alltoall name="columns" group="column" size="16B * points / column.procs"/>
    </repeat>
  </process>
</algorithm>
