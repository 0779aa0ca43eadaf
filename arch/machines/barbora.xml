<?xml version="1.0" encoding="UTF-8"?>
<!--
  From the documentation of IT4Innovations: the counts, peak rates, memories, caches, network and queues.
  Assumed: the defaults of the parameters, the share of the cache bandwidth that all cores reach
  together, all latencies, the speeds of the socket links and of PCIe, and the number of switches in each
  tier. The queues' limits are those of 2022. The power is assumed too: that of a server with two
  Xeon 6252 in SPECpower_ssj2008, and a V100's stated most.
  Scalar speeds follow PassMark's single-thread ratings; the 8153's is the 6130's, scaled by their turbo clocks.
-->
<machine name="barbora" version="1" about="IT4Innovations: 201 nodes, most of 36 Cascade Lake cores, in an HDR fat tree">
  <param name="net_bandwidth" default="12GB/s" fit="1.5" about="Data rate of a node's link; HDR100 signals at 100 Gb/s"/>
  <param name="net_latency" default="1.1us" fit="2" about="Between two nodes on one switch"/>
  <param name="message_cost" default="0.15us" fit="3" about="Time that each message takes of a node's link"/>
  <param name="rank_overhead" default="0.25us" about="A rank's own time for each message of a collective"/>
  <param name="copy_bandwidth" default="5GB/s" about="Of a rank that packs a collective's data"/>
  <param name="reduction_bandwidth" default="3GB/s" about="Of a rank that combines two vectors"/>
  <param name="memory_efficiency" default="0.8" max="1" fit="1.2" about="Share of the peak memory bandwidth that programs reach"/>
  <param name="core_bandwidth" default="13GB/s" fit="1.5" about="The most that one core draws from memory"/>
  <param name="cache_bandwidth" default="22GB/s" fit="1.5" about="What one core draws from the L3 cache"/>
  <param name="storage_bandwidth" default="5GB/s" fit="2" about="Of the scratch file system, for all nodes together"/>
  <param name="storage_node_bandwidth" default="2GB/s" fit="2" about="The most that one node reads and writes"/>
  <param name="storage_stripe_bandwidth" default="1GB/s" fit="2" about="Of one of its targets"/>
  <param name="storage_latency" default="0.2ms" about="Of each read or write"/>
  <param name="idle_power" default="55W" about="Of a node of two sockets that does nothing"/>
  <param name="full_power" default="342W" about="Of one whose cores are all busy"/>

  <part name="socket" about="Xeon 6240, 2.6 GHz">
    <memory name="ram" capacity="96GiB"/>
    <switch name="controller"/>
    <cache name="l3" capacity="24.75MiB"/>
    <switch name="ring"/>
    <arithmetic name="core" count="18">
      <op name="flop" type="double" rate="83.2Gflop/s"/>
      <op name="flop" type="float" rate="166.4Gflop/s"/>
      <op name="scalar" rate="2.04e9/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="controller" bandwidth="memory_efficiency * 140.8GB/s" duplex="half"/>
    <link name="memory limit of a core" from="controller" to="l3" bandwidth="core_bandwidth" shared="false"/>
    <link name="cache bus" from="l3" to="ring" bandwidth="0.75 * 18 * cache_bandwidth" duplex="half"/>
    <link name="cache limit of a core" from="ring" to="core[*]" bandwidth="cache_bandwidth" shared="false"/>
  </part>

  <part name="host_socket" about="Xeon 6126, 2.6 GHz">
    <memory name="ram" capacity="96GiB"/>
    <switch name="controller"/>
    <cache name="l3" capacity="19.25MiB"/>
    <switch name="ring"/>
    <arithmetic name="core" count="12">
      <op name="flop" type="double" rate="83.2Gflop/s"/>
      <op name="flop" type="float" rate="166.4Gflop/s"/>
      <op name="scalar" rate="2.02e9/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="controller" bandwidth="memory_efficiency * 128GB/s" duplex="half"/>
    <link name="memory limit of a core" from="controller" to="l3" bandwidth="core_bandwidth" shared="false"/>
    <link name="cache bus" from="l3" to="ring" bandwidth="0.75 * 12 * cache_bandwidth" duplex="half"/>
    <link name="cache limit of a core" from="ring" to="core[*]" bandwidth="cache_bandwidth" shared="false"/>
  </part>

  <part name="fat_socket" about="Xeon 8153, 2 GHz">
    <memory name="ram" capacity="768GiB"/>
    <switch name="controller"/>
    <cache name="l3" capacity="22MiB"/>
    <switch name="ring"/>
    <arithmetic name="core" count="16">
      <op name="flop" type="double" rate="64Gflop/s"/>
      <op name="flop" type="float" rate="128Gflop/s"/>
      <op name="scalar" rate="1.42e9/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="controller" bandwidth="memory_efficiency * 128GB/s" duplex="half"/>
    <link name="memory limit of a core" from="controller" to="l3" bandwidth="core_bandwidth" shared="false"/>
    <link name="cache bus" from="l3" to="ring" bandwidth="0.75 * 16 * cache_bandwidth" duplex="half"/>
    <link name="cache limit of a core" from="ring" to="core[*]" bandwidth="cache_bandwidth" shared="false"/>
  </part>

  <part name="gpu_card" about="Tesla V100">
    <memory name="ram" capacity="16GiB"/>
    <arithmetic name="gpu" kind="gpu">
      <op name="flop" type="double" rate="7.8Tflop/s"/>
      <op name="flop" type="float" rate="15.7Tflop/s"/>
      <op name="flop" type="half" rate="125Tflop/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="gpu" bandwidth="memory_efficiency * 900GB/s" duplex="half"/>
    <power idle="0W" full="300W"/>
  </part>

  <part name="node" node="true" about="Plain node">
    <use part="socket" count="2"/>
    <switch name="nic"/>
    <link name="socket link" from="socket[0]/ram" to="socket[1]/ram" bandwidth="45GB/s" latency="0.4us"/>
    <link from="socket[*]/ram" to="nic"/>
    <power idle="idle_power" full="full_power"/>
  </part>

  <part name="gpu_node" node="true" about="Node with four V100">
    <use part="host_socket" name="socket" count="2"/>
    <use part="gpu_card" name="card" count="4"/>
    <switch name="nic"/>
    <link name="socket link" from="socket[0]/ram" to="socket[1]/ram" bandwidth="45GB/s" latency="0.4us"/>
    <link from="socket[*]/ram" to="nic"/>
    <link name="PCIe" from="card[*]/ram" to="socket[0]/ram" bandwidth="12GB/s" latency="5us"/>
    <link name="NVLink" from="card[*]/ram" to="card[*]/ram" pairs="all" bandwidth="50GB/s" latency="2us"/>
    <power idle="idle_power" full="full_power"/>
  </part>

  <part name="fat_node" node="true" about="Node with 6 TiB">
    <use part="fat_socket" name="socket" count="8"/>
    <switch name="nic"/>
    <link name="socket link" from="socket[*]/ram" to="nic" bandwidth="30GB/s" latency="0.3us"/>
    <power idle="4 * idle_power" full="4 * full_power"/>
  </part>

  <!-- A leaf splits 20 of its 40 ports among 40 nodes; the other 20 go up at twice a node's rate. -->
  <topology kind="fat-tree" shape="40, 6" up="1, 4" about="InfiniBand HDR">
    <use part="node" count="192"/>
    <use part="gpu_node" count="8"/>
    <use part="fat_node" count="1"/>
    <link name="node link" level="node" bandwidth="net_bandwidth" latency="net_latency / 2" cost="message_cost"/>
    <link name="GPU node link" for="gpu_node" count="2" bandwidth="net_bandwidth" latency="net_latency / 2" cost="message_cost"/>
    <link name="switch link" count="5" bandwidth="2 * net_bandwidth" latency="0.13us"/>
  </topology>

  <storage at="spine[*]" bandwidth="storage_bandwidth" node_bandwidth="storage_node_bandwidth"
           stripe_bandwidth="storage_stripe_bandwidth" latency="storage_latency"/>
  <collectives overhead="rank_overhead" copy="copy_bandwidth" reduction="reduction_bandwidth"/>

  <batch scheduler="slurm" charge="1 / 36" unit="node-hours" whole_nodes="true" needs_account="true">
    <queue name="qcpu_exp" nodes="8" time="1h" restricted="true" about="For short tests"/>
    <queue name="qcpu" nodes="187" time="48h"/>
    <queue name="qcpu_long" nodes="20" time="144h"/>
    <queue name="qcpu_free" nodes="189" time="12h" restricted="true" about="For spent allocations"/>
    <queue name="qgpu" kind="gpu" nodes="8" time="48h" charge="1 / 24" about="The project must ask for access"/>
  </batch>
  <provenance><assumed of="power"/></provenance>
</machine>
