<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by archsim probe. -->
<machine version="1" name="probed">
  <param name="core_flops" default="40.0 Gflop/s" about="Peak of a core in double precision (assumed)"/>
  <param name="float_ratio" default="2" about="Single precision over double (assumed)"/>
  <param name="cache_bandwidth" default="25 GB/s" fit="1.5" about="What one core draws from the last cache (assumed)"/>
  <param name="cache_sharing" default="0.75" about="The share of that when all cores draw (assumed)"/>
  <param name="core_bandwidth" default="13 GB/s" fit="1.5" about="What one core draws from memory (assumed)"/>
  <param name="memory_bandwidth" default="125 GB/s" about="What all cores draw from one NUMA node (assumed)"/>
  <param name="memory_efficiency" default="0.8" fit="1.2" about="The share of that which programs reach (assumed)"/>
  <param name="socket_bandwidth" default="40 GB/s" about="Out of a NUMA node (assumed)"/>
  <param name="socket_latency" default="400 ns" about="Between two NUMA nodes (assumed)"/>
  <param name="local_latency" default="300 ns" fit="2" about="Of a message within a NUMA node (assumed)"/>
  <param name="local_bandwidth" default="8 GB/s" fit="1.5" about="The best of messages within a node (assumed)"/>
  <param name="net_latency" default="1.35 us" fit="2" about="Between two nodes (pairs.osu:1)"/>
  <param name="net_bandwidth" default="9.99 GB/s" fit="1.5" about="The best of a node's link (pairs.osu:1)"/>
  <param name="nodes" default="max(1, ceil(cores / 8))" type="whole" min="1" about="As many as the run needs, unless it is set"/>

  <part name="socket">
    <memory name="ram" capacity="1GiB"/>
    <link from="ram" to="controller" name="memory bus" bandwidth="memory_efficiency * memory_bandwidth" duplex="half"/>
    <switch name="controller"/>
    <link name="message" latency="local_latency" shared="false" bandwidth="local_bandwidth"/>
    <link name="all messages" bandwidth="max(local_bandwidth, memory_efficiency * memory_bandwidth / 2)"/>
    <route from="ram" to="ram"><via link="message"/><via link="all messages"/></route>
    <switch name="ring"/>
    <arithmetic name="core" count="4">
      <op name="flop" type="double" rate="core_flops"/>
      <op name="flop" type="float" rate="float_ratio * core_flops"/>
    </arithmetic>
    <link from="ring" to="core[*]" name="cache limit of a core" bandwidth="cache_bandwidth" shared="false"/>
    <cache name="cache" capacity="16MiB"/>
    <link from="cache" to="ring" name="cache bus" bandwidth="max(1, cache_sharing * 4) * cache_bandwidth" duplex="half"/>
    <link from="controller" to="cache" name="memory limit of a core" bandwidth="core_bandwidth" shared="false"/>
  </part>

  <part name="node" node="true">
    <switch name="nic"/>
    <use part="socket" count="2"/>
    <link from="nic" to="socket[*]/ram" name="socket link" bandwidth="socket_bandwidth" latency="socket_latency / 2"/>
  </part>

  <topology kind="star">
    <use part="node" count="nodes" port="nic"/>
    <link name="node link" level="node" latency="max(0s, net_latency - 1 * socket_latency) / 2">
      <speed size="1B" bandwidth="0.0006677 * net_bandwidth"/>
      <speed size="1000000B" bandwidth="1 * net_bandwidth"/>
    </link>
  </topology>
</machine>
