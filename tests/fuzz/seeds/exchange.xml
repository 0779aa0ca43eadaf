<algorithm name="exchange">
  <process>
    <compute type="double" count="1000" bytes="8kB"/>
    <alltoall size="100kB"/>
    <write size="1MB" stripes="1"/>
    <read count="1000" type="float"/>
  </process>
</algorithm>
