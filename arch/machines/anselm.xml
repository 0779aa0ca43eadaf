<?xml version="1.0" encoding="UTF-8"?>
<!--
  From the documentation of IT4Innovations: the counts, peak rates, memories, caches, network
  and queues.
  Assumed: the defaults of the parameters, the share of the cache bandwidth that all cores reach
  together, all latencies, the speeds of the socket links and of PCIe, the accelerators' figures,
  and how the nodes are spread over the 13 switches.
  The power is assumed too: the median of 6 servers with two E5-2665 in SPECpower_ssj2008.
  Scalar speeds follow PassMark's single-thread ratings.
-->
<machine name="anselm" version="1" about="IT4Innovations: 209 nodes of 16 Sandy Bridge cores in a QDR fat tree">
  <param name="net_bandwidth" default="3600MB/s" fit="1.5" about="Data rate of a node's link; QDR signals at 40 Gb/s"/>
  <param name="net_latency" default="1.7us" fit="2" about="Between two nodes on one switch"/>
  <param name="message_cost" default="0.4us" fit="3" about="Time that each message takes of a node's link"/>
  <param name="rank_overhead" default="0.25us" about="A rank's own time for each message of a collective"/>
  <param name="copy_bandwidth" default="5GB/s" about="Of a rank that packs a collective's data"/>
  <param name="reduction_bandwidth" default="3GB/s" about="Of a rank that combines two vectors"/>
  <param name="memory_efficiency" default="0.8" max="1" fit="1.2" about="Share of the peak memory bandwidth that programs reach"/>
  <param name="core_bandwidth" default="11GB/s" fit="1.5" about="The most that one core draws from memory"/>
  <param name="cache_bandwidth" default="22GB/s" fit="1.5" about="What one core draws from the L3 cache"/>
  <param name="storage_bandwidth" default="6GB/s" fit="2" about="Of the scratch file system, for all nodes together"/>
  <param name="storage_node_bandwidth" default="0.6GB/s" fit="2" about="The most that one node reads and writes"/>
  <param name="storage_stripe_bandwidth" default="0.6GB/s" fit="2" about="Of one of its targets"/>
  <param name="storage_latency" default="0.2ms" about="Of each read or write"/>
  <param name="idle_power" default="103W" about="Of a node of two sockets that does nothing"/>
  <param name="full_power" default="378W" about="Of one whose cores are all busy"/>

  <part name="socket" about="Xeon E5-2665, 2.4 GHz">
    <memory name="ram" capacity="32GiB"/>
    <switch name="controller"/>
    <cache name="l3" capacity="20MiB"/>
    <switch name="ring"/>
    <arithmetic name="core" count="8">
      <op name="flop" type="double" rate="19.2Gflop/s"/>
      <op name="flop" type="float" rate="38.4Gflop/s"/>
      <op name="scalar" rate="1.40e9/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="controller" bandwidth="memory_efficiency * 51.2GB/s" duplex="half"/>
    <link name="memory limit of a core" from="controller" to="l3" bandwidth="core_bandwidth" shared="false"/>
    <link name="cache bus" from="l3" to="ring" bandwidth="0.75 * 8 * cache_bandwidth" duplex="half"/>
    <link name="cache limit of a core" from="ring" to="core[*]" bandwidth="cache_bandwidth" shared="false"/>
  </part>

  <part name="fat_socket" about="Xeon E5-2665, 2.4 GHz">
    <memory name="ram" capacity="256GiB"/>
    <switch name="controller"/>
    <cache name="l3" capacity="20MiB"/>
    <switch name="ring"/>
    <arithmetic name="core" count="8">
      <op name="flop" type="double" rate="19.2Gflop/s"/>
      <op name="flop" type="float" rate="38.4Gflop/s"/>
      <op name="scalar" rate="1.40e9/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="controller" bandwidth="memory_efficiency * 51.2GB/s" duplex="half"/>
    <link name="memory limit of a core" from="controller" to="l3" bandwidth="core_bandwidth" shared="false"/>
    <link name="cache bus" from="l3" to="ring" bandwidth="0.75 * 8 * cache_bandwidth" duplex="half"/>
    <link name="cache limit of a core" from="ring" to="core[*]" bandwidth="cache_bandwidth" shared="false"/>
  </part>

  <part name="host_socket" about="Xeon E5-2470, 2.3 GHz">
    <memory name="ram" capacity="48GiB"/>
    <switch name="controller"/>
    <cache name="l3" capacity="20MiB"/>
    <switch name="ring"/>
    <arithmetic name="core" count="8">
      <op name="flop" type="double" rate="18.4Gflop/s"/>
      <op name="flop" type="float" rate="36.8Gflop/s"/>
      <op name="scalar" rate="1.44e9/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="controller" bandwidth="memory_efficiency * 38.4GB/s" duplex="half"/>
    <link name="memory limit of a core" from="controller" to="l3" bandwidth="core_bandwidth" shared="false"/>
    <link name="cache bus" from="l3" to="ring" bandwidth="0.75 * 8 * cache_bandwidth" duplex="half"/>
    <link name="cache limit of a core" from="ring" to="core[*]" bandwidth="cache_bandwidth" shared="false"/>
  </part>

  <part name="gpu_card" about="Tesla K20m">
    <memory name="ram" capacity="5GB"/>
    <arithmetic name="gpu" kind="gpu">
      <op name="flop" type="double" rate="1170Gflop/s"/>
      <op name="flop" type="float" rate="3520Gflop/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="gpu" bandwidth="memory_efficiency * 208GB/s" duplex="half"/>
    <power idle="0W" full="225W"/>
  </part>

  <part name="phi_card" about="Xeon Phi 5110P">
    <memory name="ram" capacity="8GiB"/>
    <arithmetic name="phi" kind="phi">
      <op name="flop" type="double" rate="1011Gflop/s"/>
      <op name="flop" type="float" rate="2022Gflop/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="phi" bandwidth="memory_efficiency * 0.6 * 320GB/s" duplex="half"/>
    <power idle="0W" full="225W"/>
  </part>

  <part name="node" node="true" about="Plain node">
    <use part="socket" count="2"/>
    <switch name="nic"/>
    <link name="socket link" from="socket[0]/ram" to="socket[1]/ram" bandwidth="25GB/s" latency="0.4us"/>
    <link from="socket[*]/ram" to="nic"/>
    <power idle="idle_power" full="full_power"/>
  </part>

  <part name="fat_node" node="true" about="Node with 512 GiB">
    <use part="fat_socket" name="socket" count="2"/>
    <switch name="nic"/>
    <link name="socket link" from="socket[0]/ram" to="socket[1]/ram" bandwidth="25GB/s" latency="0.4us"/>
    <link from="socket[*]/ram" to="nic"/>
    <power idle="idle_power" full="full_power"/>
  </part>

  <part name="gpu_node" node="true" about="Node with a K20m">
    <use part="host_socket" name="socket" count="2"/>
    <use part="gpu_card" name="card" count="1"/>
    <switch name="nic"/>
    <link name="socket link" from="socket[0]/ram" to="socket[1]/ram" bandwidth="12.5GB/s" latency="0.4us"/>
    <link from="socket[*]/ram" to="nic"/>
    <link name="PCIe" from="card[*]/ram" to="socket[0]/ram" bandwidth="6GB/s" latency="5us"/>
    <power idle="idle_power" full="full_power"/>
  </part>

  <part name="phi_node" node="true" about="Node with a Xeon Phi">
    <use part="host_socket" name="socket" count="2"/>
    <use part="phi_card" name="card" count="1"/>
    <switch name="nic"/>
    <link name="socket link" from="socket[0]/ram" to="socket[1]/ram" bandwidth="12.5GB/s" latency="0.4us"/>
    <link from="socket[*]/ram" to="nic"/>
    <link name="PCIe" from="card[*]/ram" to="socket[0]/ram" bandwidth="6GB/s" latency="5us"/>
    <power idle="idle_power" full="full_power"/>
  </part>

  <!-- Non-blocking: each chassis has 18 ports down and 18 up. -->
  <topology kind="fat-tree" shape="18, 13" up="1, 18" about="InfiniBand QDR">
    <use part="node" count="180"/>
    <use part="gpu_node" count="23"/>
    <use part="phi_node" count="4"/>
    <use part="fat_node" count="2"/>
    <link name="node link" level="node" bandwidth="net_bandwidth" latency="net_latency / 2" cost="message_cost"/>
    <link name="switch link" bandwidth="net_bandwidth" latency="0.1us"/>
  </topology>

  <storage at="spine[*]" bandwidth="storage_bandwidth" node_bandwidth="storage_node_bandwidth"
           stripe_bandwidth="storage_stripe_bandwidth" latency="storage_latency"/>
  <collectives overhead="rank_overhead" copy="copy_bandwidth" reduction="reduction_bandwidth"/>

  <batch scheduler="pbs" whole_nodes="true">
    <queue name="qprod" nodes="178" time="48h"/>
    <queue name="qlong" nodes="60" time="144h"/>
    <queue name="qnvidia" kind="gpu" nodes="23" time="48h"/>
    <queue name="qfree" nodes="178" time="12h" restricted="true" about="For spent allocations"/>
  </batch>
  <provenance><assumed of="power"/></provenance>
</machine>
