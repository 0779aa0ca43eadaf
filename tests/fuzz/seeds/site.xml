<machine name="site">
  <param name="wire" default="1GB/s"/>
  <provenance>
    <measured of="latency" factor="1.2"/>
    <assumed of="bandwidth" factor="2"/>
    <assumed of="power"/>
    <range name="nodes" low="1" high="2"/>
    <range name="wire" low="1e8" high="1e10"/>
  </provenance>
  <collectives library="openmpi" overhead="0.25us" copy="5GB/s" reduction="3GB/s">
    <alltoall algorithm="bruck" test="size ge 64KiB and ranks gt 2"/>
    <use library="mpich" test="nodes gt 16 or accelerated"/>
  </collectives>
  <part name="node">
    <memory name="ram" capacity="1GB"/>
    <arithmetic name="core" count="2"><op name="flop" type="double" rate="1G/s"/></arithmetic>
    <link from="core[*]" to="ram" bandwidth="100GB/s"/>
  </part>
  <use part="node" count="2"/>
  <switch name="hub"/>
  <link from="node[*]/ram" to="hub" bandwidth="wire" latency="1us" count="2"/>
  <storage at="hub" bandwidth="3GB/s" read_bandwidth="4GB/s" node_bandwidth="1GB/s"
           stripe_bandwidth="0.5GB/s" latency="0.2ms"/>
</machine>
