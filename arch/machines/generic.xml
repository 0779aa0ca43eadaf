<?xml version="1.0" encoding="UTF-8"?>
<!--
  Every figure here is an assumption, near to a cluster of 2020. The command line can set each.
-->
<machine name="generic" version="1" about="A cluster on one switch, whose speeds are all parameters; it grows to any -n">
  <param name="sockets" default="2" type="whole" min="1" max="64" about="In a node"/>
  <param name="cores_per_socket" default="16" type="whole" min="1"/>
  <param name="nodes" default="max(1, ceil(cores / (sockets * cores_per_socket)))" type="whole" min="1" about="As many as the run needs, unless it is set"/>
  <param name="core_flops" default="40Gflop/s" about="Peak of a core in double precision; single is twice that"/>
  <param name="core_scalar" default="2e9/s" about="Scalar speed of a core, by which timed code is carried over"/>
  <param name="memory" default="256GiB" about="Of a node"/>
  <param name="memory_bandwidth" default="125GB/s" about="Peak of a socket"/>
  <param name="cache" default="32MiB" about="L3 of a socket"/>
  <param name="socket_bandwidth" default="40GB/s" about="Between two sockets"/>
  <param name="socket_latency" default="0.4us" about="Between two sockets"/>
  <param name="net_bandwidth" default="12GB/s" fit="1.5" about="Data rate of a node's link; the default suits 100 Gb/s"/>
  <param name="net_latency" default="1.2us" fit="2" about="Between two nodes on one switch"/>
  <param name="message_cost" default="0.2us" fit="3" about="Time that each message takes of a node's link"/>
  <param name="rank_overhead" default="0.25us" about="A rank's own time for each message of a collective"/>
  <param name="copy_bandwidth" default="5GB/s" about="Of a rank that packs a collective's data"/>
  <param name="reduction_bandwidth" default="3GB/s" about="Of a rank that combines two vectors"/>
  <param name="memory_efficiency" default="0.8" max="1" fit="1.2" about="Share of the peak memory bandwidth that programs reach"/>
  <param name="core_bandwidth" default="13GB/s" fit="1.5" about="The most that one core draws from memory"/>
  <param name="cache_bandwidth" default="25GB/s" fit="1.5" about="What one core draws from the L3 cache"/>
  <param name="gpus" default="1" type="whole" min="0" about="In a node; only algorithms that ask for a GPU use them"/>
  <param name="gpu_flops" default="9.7Tflop/s" about="Peak of a GPU in double precision; single is twice that, and half 32 times"/>
  <param name="gpu_memory" default="40GiB"/>
  <param name="gpu_bandwidth" default="1555GB/s" about="Peak of a GPU's memory"/>
  <param name="pcie_bandwidth" default="24GB/s"/>
  <param name="pcie_latency" default="5us"/>
  <param name="eager_limit" default="64KiB" about="A shorter message leaves at once, and does not hold its sender"/>
  <param name="storage_bandwidth" default="10GB/s" fit="3" about="Of the scratch file system, for all nodes together"/>
  <param name="storage_node_bandwidth" default="1GB/s" fit="2" about="The most that one node reads and writes"/>
  <param name="storage_stripe_bandwidth" default="1GB/s" fit="2" about="Of one of its targets"/>
  <param name="storage_latency" default="0.2ms" about="Of each read or write"/>
  <param name="idle_power" default="100W" about="Of a node that does nothing, its GPUs included"/>
  <param name="full_power" default="400W" about="Of a node whose cores are all busy"/>
  <param name="gpu_power" default="250W" about="What a busy GPU adds"/>
  <param name="off_power" default="10W" about="Of a node that is switched off"/>
  <param name="boot_time" default="150s" about="From off to idle"/>
  <param name="boot_energy" default="boot_time * (idle_power + full_power) / 2" about="Of one start"/>
  <param name="pue" default="1" min="1" about="The site's energy over the machine's own; 1 leaves out cooling"/>

  <part name="socket">
    <memory name="ram" capacity="memory / sockets"/>
    <switch name="controller"/>
    <cache name="l3" capacity="cache"/>
    <switch name="ring"/>
    <arithmetic name="core" count="cores_per_socket">
      <op name="flop" type="double" rate="core_flops"/>
      <op name="flop" type="float" rate="2 * core_flops"/>
      <op name="scalar" rate="core_scalar"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="controller" bandwidth="memory_efficiency * memory_bandwidth" duplex="half"/>
    <link name="memory limit of a core" from="controller" to="l3" bandwidth="core_bandwidth" shared="false"/>
    <link name="cache bus" from="l3" to="ring" bandwidth="0.75 * cores_per_socket * cache_bandwidth" duplex="half"/>
    <link name="cache limit of a core" from="ring" to="core[*]" bandwidth="cache_bandwidth" shared="false"/>
  </part>

  <part name="gpu_card">
    <memory name="ram" capacity="gpu_memory"/>
    <arithmetic name="gpu" kind="gpu">
      <op name="flop" type="double" rate="gpu_flops"/>
      <op name="flop" type="float" rate="2 * gpu_flops"/>
      <op name="flop" type="half" rate="32 * gpu_flops"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="gpu" bandwidth="memory_efficiency * gpu_bandwidth" duplex="half"/>
    <power idle="0W" full="gpu_power"/>
  </part>

  <part name="node">
    <use part="socket" count="sockets"/>
    <use part="gpu_card" name="card" count="gpus"/>
    <switch name="nic"/>
    <link name="socket link" from="socket[*]/ram" to="socket[*]/ram" pairs="all" bandwidth="socket_bandwidth" latency="socket_latency"/>
    <link from="socket[*]/ram" to="nic"/>
    <link name="PCIe" from="card[*]/ram" to="socket[0]/ram" bandwidth="pcie_bandwidth" latency="pcie_latency"/>
    <power idle="idle_power" full="full_power" off="off_power" boot_time="boot_time" boot_energy="boot_energy"/>
  </part>

  <topology kind="star">
    <use part="node" count="nodes"/>
    <link name="node link" level="node" bandwidth="net_bandwidth" latency="net_latency / 2" cost="message_cost"/>
  </topology>

  <storage at="switch[0]" bandwidth="storage_bandwidth" node_bandwidth="storage_node_bandwidth"
           stripe_bandwidth="storage_stripe_bandwidth" latency="storage_latency"/>

  <messages eager="eager_limit" buffered="eager_limit"/>
  <collectives overhead="rank_overhead" copy="copy_bandwidth" reduction="reduction_bandwidth"/>
  <power pue="pue"/>
  <provenance><assumed of="power"/></provenance>
</machine>
