<?xml version="1.0" encoding="UTF-8"?>
<!--
  From the documentation of IT4Innovations: the counts, peak rates, memories, caches, network and queues.
  Assumed: the defaults of the parameters, the share of the cache bandwidth that all cores reach
  together, all latencies, the speeds of the socket links and of PCIe, and how the nodes are spread
  over the switches. The queues' limits are those of 2022. The power is assumed too: the median of 9
  servers with two EPYC 7763 in SPECpower_ssj2008, and an A100's stated most.
  Scalar speeds follow PassMark's single-thread ratings; the 7H12's is the 7742's.
-->
<machine name="karolina" version="1" about="IT4Innovations: 829 nodes, most of 128 EPYC cores, in an HDR fat tree">
  <param name="net_bandwidth" default="12GB/s" fit="1.5" about="Data rate of a node's link; HDR100 signals at 100 Gb/s"/>
  <param name="net_latency" default="1.1us" fit="2" about="Between two nodes on one switch"/>
  <param name="message_cost" default="0.15us" fit="3" about="Time that each message takes of a node's link"/>
  <param name="rank_overhead" default="0.25us" about="A rank's own time for each message of a collective"/>
  <param name="copy_bandwidth" default="5GB/s" about="Of a rank that packs a collective's data"/>
  <param name="reduction_bandwidth" default="3GB/s" about="Of a rank that combines two vectors"/>
  <param name="memory_efficiency" default="0.8" max="1" fit="1.2" about="Share of the peak memory bandwidth that programs reach"/>
  <param name="core_bandwidth" default="20GB/s" fit="1.5" about="The most that one core draws from memory"/>
  <param name="cache_bandwidth" default="50GB/s" fit="1.5" about="What one core draws from the L3 cache"/>
  <param name="storage_bandwidth" default="700GB/s" fit="2" about="Of the scratch file system, for all nodes together"/>
  <param name="storage_node_bandwidth" default="3GB/s" fit="2" about="The most that one node reads and writes"/>
  <param name="storage_stripe_bandwidth" default="3GB/s" fit="2" about="Of one of its targets"/>
  <param name="storage_latency" default="0.2ms" about="Of each read or write"/>
  <param name="idle_power" default="102W" about="Of a node of two sockets that does nothing"/>
  <param name="full_power" default="455W" about="Of one whose cores are all busy"/>

  <part name="ccx" about="Four cores and their L3">
    <cache name="l3" capacity="16MiB"/>
    <switch name="ring"/>
    <arithmetic name="core" count="4">
      <op name="flop" type="double" rate="41.6Gflop/s"/>
      <op name="flop" type="float" rate="83.2Gflop/s"/>
      <op name="scalar" rate="2.15e9/s"/>
    </arithmetic>
    <link name="cache bus" from="l3" to="ring" bandwidth="0.75 * 4 * cache_bandwidth" duplex="half"/>
    <link name="cache limit of a core" from="ring" to="core[*]" bandwidth="cache_bandwidth" shared="false"/>
  </part>

  <part name="socket" about="EPYC 7H12, 2.6 GHz">
    <memory name="ram" capacity="128GiB"/>
    <switch name="controller"/>
    <use part="ccx" count="16"/>
    <link name="memory bus" from="ram" to="controller" bandwidth="memory_efficiency * 204.8GB/s" duplex="half"/>
    <link name="memory limit of a core" from="controller" to="ccx[*]/l3" bandwidth="core_bandwidth" shared="false"/>
  </part>

  <part name="host_ccx" about="Eight cores and their L3">
    <cache name="l3" capacity="32MiB"/>
    <switch name="ring"/>
    <arithmetic name="core" count="8">
      <op name="flop" type="double" rate="39.2Gflop/s"/>
      <op name="flop" type="float" rate="78.4Gflop/s"/>
      <op name="scalar" rate="2.64e9/s"/>
    </arithmetic>
    <link name="cache bus" from="l3" to="ring" bandwidth="0.75 * 8 * cache_bandwidth" duplex="half"/>
    <link name="cache limit of a core" from="ring" to="core[*]" bandwidth="cache_bandwidth" shared="false"/>
  </part>

  <part name="host_socket" about="EPYC 7763, 2.45 GHz">
    <memory name="ram" capacity="512GiB"/>
    <switch name="controller"/>
    <use part="host_ccx" name="ccx" count="8"/>
    <link name="memory bus" from="ram" to="controller" bandwidth="memory_efficiency * 204.8GB/s" duplex="half"/>
    <link name="memory limit of a core" from="controller" to="ccx[*]/l3" bandwidth="core_bandwidth" shared="false"/>
  </part>

  <part name="fat_socket" about="Xeon 8268, 2.9 GHz">
    <memory name="ram" capacity="768GiB"/>
    <switch name="controller"/>
    <cache name="l3" capacity="35.75MiB"/>
    <switch name="ring"/>
    <arithmetic name="core" count="24">
      <op name="flop" type="double" rate="92.8Gflop/s"/>
      <op name="flop" type="float" rate="185.6Gflop/s"/>
      <op name="scalar" rate="2.17e9/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="controller" bandwidth="memory_efficiency * 140.8GB/s" duplex="half"/>
    <link name="memory limit of a core" from="controller" to="l3" bandwidth="core_bandwidth" shared="false"/>
    <link name="cache bus" from="l3" to="ring" bandwidth="0.35 * 24 * cache_bandwidth" duplex="half"/>
    <link name="cache limit of a core" from="ring" to="core[*]" bandwidth="cache_bandwidth" shared="false"/>
  </part>

  <part name="gpu_card" about="A100">
    <memory name="ram" capacity="40GiB"/>
    <arithmetic name="gpu" kind="gpu">
      <op name="flop" type="double" rate="9.7Tflop/s"/>
      <op name="flop" type="float" rate="19.5Tflop/s"/>
      <op name="flop" type="tf32" rate="156Tflop/s"/>
      <op name="flop" type="half" rate="312Tflop/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="gpu" bandwidth="memory_efficiency * 1555GB/s" duplex="half"/>
    <power idle="0W" full="400W"/>
  </part>

  <part name="node" node="true" about="Plain node">
    <use part="socket" count="2"/>
    <switch name="nic"/>
    <link name="socket link" from="socket[0]/ram" to="socket[1]/ram" bandwidth="70GB/s" latency="0.4us"/>
    <link from="socket[*]/ram" to="nic"/>
    <power idle="idle_power" full="full_power"/>
  </part>

  <part name="gpu_node" node="true" about="Node with eight A100">
    <use part="host_socket" name="socket" count="2"/>
    <use part="gpu_card" name="card" count="8"/>
    <switch name="nic"/>
    <link name="socket link" from="socket[0]/ram" to="socket[1]/ram" bandwidth="70GB/s" latency="0.4us"/>
    <link from="socket[*]/ram" to="nic"/>
    <link name="PCIe" from="card[*]/ram" to="socket[0]/ram" bandwidth="24GB/s" latency="5us"/>
    <switch name="nvswitch"/>
    <link name="NVLink" from="card[*]/ram" to="nvswitch" bandwidth="300GB/s" latency="1us"/>
    <power idle="idle_power" full="full_power"/>
  </part>

  <part name="fat_node" node="true" about="Node with 24 TiB">
    <use part="fat_socket" name="socket" count="32"/>
    <switch name="nic"/>
    <link name="socket link" from="socket[*]/ram" to="nic" bandwidth="25GB/s" latency="0.3us"/>
    <power idle="16 * idle_power" full="16 * full_power"/>
  </part>

  <!-- Non-blocking: 40 leaves and 20 spines, joined at twice a node's rate. -->
  <topology kind="fat-tree" shape="21, 40" up="1, 20" about="InfiniBand HDR">
    <use part="node" count="720"/>
    <use part="gpu_node" count="72"/>
    <use part="node" name="cloud_node" count="36"/>
    <use part="fat_node" count="1"/>
    <link name="node link" level="node" bandwidth="net_bandwidth" latency="net_latency / 2" cost="message_cost"/>
    <link name="GPU node link" for="gpu_node" count="4" bandwidth="2 * net_bandwidth" latency="net_latency / 2" cost="message_cost"/>
    <link name="switch link" bandwidth="2 * net_bandwidth" latency="0.13us"/>
  </topology>

  <storage at="spine[*]" bandwidth="storage_bandwidth" node_bandwidth="storage_node_bandwidth"
           stripe_bandwidth="storage_stripe_bandwidth" latency="storage_latency"/>
  <collectives overhead="rank_overhead" copy="copy_bandwidth" reduction="reduction_bandwidth"/>

  <batch scheduler="slurm" charge="1 / 128" unit="node-hours" whole_nodes="true" needs_account="true">
    <queue name="qcpu_exp" nodes="2" time="1h" restricted="true" about="For short tests"/>
    <queue name="qcpu" nodes="756" time="48h"/>
    <queue name="qcpu_long" nodes="20" time="144h"/>
    <queue name="qcpu_free" nodes="8" time="12h" restricted="true" about="For spent allocations"/>
    <queue name="qgpu" kind="gpu" nodes="72" time="48h" whole_nodes="false" charge="1 / 8"
           about="An eighth of a node for each GPU; the project must ask for access"/>
  </batch>
  <provenance><assumed of="power"/></provenance>
</machine>
