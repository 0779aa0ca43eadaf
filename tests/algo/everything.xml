<algorithm name="everything" version="1" about="Every element and attribute of a program">
  <include file="kwave-grid.xml" about="A built-in file"/>
  <param name="px" default="2" type="whole" min="1" max="procs" about="Processes in a row"/>
  <param name="gain" default="1.5" fit="2"/>
  <param name="sum" default="ring" choices="ring tree"/>
  <let name="rows" value="ceil_div(procs, px)" type="whole" min="1" max="procs"/>
  <function name="next" args="r n" value="(r + 1) % n"/>
  <block name="relax" method="linear">
    <measured count="10" on="cpu">1ms 1.1ms</measured>
    <measured count="20" on="cpu">3ms</measured>
  </block>
  <procedure name="shift" args="amount">
    <parallel name="exchange">
      <send group="row" to="next(row.rank, row.procs)" size="amount" tag="7"/>
      <receive group="row" from="(row.rank - 1) % row.procs" tag="7"/>
    </parallel>
  </procedure>
  <param name="split" default="fastest()" type="whole" divides="4" up_to="2" with="split"/>
  <table name="rows" columns="work" when="split gt 0"><row name="first" work="2"/></table>
  <sum name="all_work" table="rows" args="scale" value="scale * work.total"/>
  <report><figure name="speed" type="double" value="all_work(2) / (time * peak)"/></report>
  <walltime margin="0.02 / risk"/>
  <process count="4" needs="cpu">
    <let name="y" value="div(rank, px)"/>
    <group name="row" color="y" where="true"/>
    <data name="grid" type="float" count="nx"/>
    <repeat name="steps" times="3" index="step" concurrent="false">
      <if test="step == 0"><sleep time="1ms"/></if>
      <else test="step == 1"><compute block="relax" count="15"/></else>
      <else>
        <compute op="flop" type="double" count="1e6 * gain" bytes="1MB" working_set="1MB" serial="true"/>
      </else>
      <parallel>
        <call procedure="shift" name="halo" amount="1kB"/>
        <sequence><compute time="1ms"/><compute name="tail" time="2ms"/></sequence>
      </parallel>
    </repeat>
    <barrier algorithm="tree"/>
    <broadcast root="1" size="1kB"/>
    <reduce size="1kB"/>
    <allreduce group="row" type="double" count="1" algorithm="sum"/>
    <gather size="1kB"/>
    <scatter size="1kB"/>
    <allgather size="1kB"/>
    <alltoall size="1kB * peer"/>
    <reducescatter size="1kB"/>
    <scan size="1kB"/>
  </process>
</algorithm>
