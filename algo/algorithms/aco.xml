<!-- The mean of each block in seven runs of examples/aco on qa194, in CPU time, on an AMD EPYC (family 26). -->
<algorithm name="aco" about="Ant colonies for the travelling salesman: threads that build tours and exchange the best">
  <provenance scalar="3.8e9/s" machine="EPYC family 26"/>
  <block name="read"><measured count="37636">186us 184us 182us 184us 185us 338us 185us</measured></block>
  <block name="precalculate"><measured count="37636">200us 192us 284us 186us 186us 193us 158us</measured></block>
  <block name="colony"><measured count="37636">63.2us 49.8us 63.7us 60.3us 49.3us 49.4us 51.3us</measured></block>
  <block name="agent"><measured count="37636">92.9us 77.7us 94.7us 86.3us 103us 73us 75.4us</measured></block>
  <block name="weigh"><measured count="37636">8.82us 9.09us 9.8us 7.27us 5.29us 5.02us 5.3us</measured></block>
  <block name="tour"><measured count="37636">17.5us 17.5us 17.5us 17.4us 17.2us 17.3us 17.3us</measured></block>
  <block name="update"><measured count="37636">7.33us 7.46us 7.48us 7.55us 3.94us 3.95us 4.63us</measured></block>
  <block name="exchange"><measured count="194">2.75us 2.86us 3.34us 2.77us 1.09us 1.01us 1.6us</measured></block>
  <include file="aco-colonies.xml"/>

  <process count="min(cores, colonies * agents)" tally="tour">
    <call procedure="start"/>
    <call procedure="search"/>
  </process>
</algorithm>
