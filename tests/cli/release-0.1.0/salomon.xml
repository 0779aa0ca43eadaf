<?xml version="1.0" encoding="UTF-8"?>
<!--
  From the documentation of IT4Innovations: the counts, peak rates, memories, caches, network and queues.
  Assumed: the defaults of the parameters, the share of the cache bandwidth that all cores reach
  together, all latencies, the speeds of the socket links and of PCIe, the Xeon Phi's figures,
  and that a switch's other 24 ports go evenly to six dimensions.
  The power is assumed too: the median of 12 servers with two E5-2699 v3 in SPECpower_ssj2008.
-->
<machine name="salomon" version="1" about="IT4Innovations: 1,008 nodes of 24 Haswell cores in an FDR hypercube">
  <param name="net_bandwidth" default="6GB/s" fit="2" about="Data rate of a node's link; FDR signals at 56 Gb/s"/>
  <param name="net_latency" default="1.5us" fit="2" about="Between two nodes on one switch"/>
  <param name="message_cost" default="0.3us" fit="3" about="Time that each message takes of a node's link"/>
  <param name="memory_efficiency" default="0.8" max="1" fit="1.2" about="Share of the peak memory bandwidth that programs reach"/>
  <param name="core_bandwidth" default="13GB/s" fit="1.5" about="The most that one core draws from memory"/>
  <param name="cache_bandwidth" default="25GB/s" fit="1.5" about="What one core draws from the L3 cache"/>
  <param name="idle_power" default="47W" about="Of a node of two sockets that does nothing"/>
  <param name="full_power" default="272W" about="Of one whose cores are all busy"/>

  <part name="socket" about="Xeon E5-2680v3, 2.5 GHz">
    <memory name="ram" capacity="64GiB"/>
    <switch name="controller"/>
    <cache name="l3" capacity="30MiB"/>
    <switch name="ring"/>
    <arithmetic name="core" count="12">
      <op name="flop" type="double" rate="40Gflop/s"/>
      <op name="flop" type="float" rate="80Gflop/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="controller" bandwidth="memory_efficiency * 68GB/s" duplex="half"/>
    <link name="memory limit of a core" from="controller" to="l3" bandwidth="core_bandwidth" shared="false"/>
    <link name="cache bus" from="l3" to="ring" bandwidth="0.75 * 12 * cache_bandwidth" duplex="half"/>
    <link name="cache limit of a core" from="ring" to="core[*]" bandwidth="cache_bandwidth" shared="false"/>
  </part>

  <part name="phi_card" about="Xeon Phi 7120P">
    <memory name="ram" capacity="16GiB"/>
    <arithmetic name="phi" kind="phi">
      <op name="flop" type="double" rate="1208Gflop/s"/>
      <op name="flop" type="float" rate="2416Gflop/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="phi" bandwidth="memory_efficiency * 0.6 * 352GB/s" duplex="half"/>
    <power idle="0W" full="300W"/>
  </part>

  <part name="node" node="true" about="Plain node">
    <use part="socket" count="2"/>
    <switch name="nic"/>
    <link name="socket link" from="socket[0]/ram" to="socket[1]/ram" bandwidth="30GB/s" latency="0.4us"/>
    <link from="socket[*]/ram" to="nic"/>
    <power idle="idle_power" full="full_power"/>
  </part>

  <part name="phi_node" node="true" about="Node with two Xeon Phi">
    <use part="socket" count="2"/>
    <use part="phi_card" name="card" count="2"/>
    <switch name="nic"/>
    <link name="socket link" from="socket[0]/ram" to="socket[1]/ram" bandwidth="30GB/s" latency="0.4us"/>
    <link from="socket[*]/ram" to="nic"/>
    <link name="PCIe" from="card[*]/ram" to="socket[0]/ram" bandwidth="6GB/s" latency="5us"/>
    <power idle="idle_power" full="full_power"/>
  </part>

  <!-- 112 switches: an incomplete 7-cube. Level 1 joins the two switches of a blade. -->
  <topology kind="hypercube" per_switch="9" about="InfiniBand FDR">
    <use part="node" count="576"/>
    <use part="phi_node" count="432"/>
    <link name="node link" level="node" bandwidth="net_bandwidth" latency="net_latency / 2" cost="message_cost"/>
    <link name="blade link" level="1" count="3" bandwidth="net_bandwidth" latency="0.2us"/>
    <link name="switch link" count="4" bandwidth="net_bandwidth" latency="0.2us"/>
  </topology>

  <batch scheduler="pbs" charge="1" whole_nodes="true">
    <queue name="qexp" nodes="8" time="1h" restricted="true" about="For short tests"/>
    <queue name="qprod" nodes="86" time="48h"/>
    <queue name="qlong" nodes="40" time="144h"/>
    <queue name="qmpp" nodes="1006" time="4h" restricted="true" about="By permission"/>
    <queue name="qfree" nodes="86" time="12h" restricted="true" about="For spent allocations"/>
  </batch>
</machine>
