<?xml version="1.0" encoding="UTF-8"?>
<!--
  From the LUMI user guide of October 2024: the counts, clock, memory and its peak bandwidth, the
  network's rate and groups, the queues and the charge. The 8 NUMA nodes stand as sockets. Assumed: the
  other speeds, all latencies, the switches of a group, the links between groups, the file system and
  the power.
-->
<machine name="lumi-c" version="1" about="LUMI's CPU partition: 2,048 nodes of 128 EPYC cores in a Slingshot dragonfly">
  <include file="generic">
    <set name="sockets" value="8"/>
    <set name="cores_per_socket" value="16"/>
    <set name="nodes" value="1"/>
    <set name="gpus" value="0"/>
    <set name="core_flops" default="39.2Gflop/s"/>
    <set name="core_scalar" default="2.64e9/s"/>
    <set name="memory" default="256GiB"/>
    <set name="memory_bandwidth" default="51.2GB/s"/>
    <set name="cache" default="64MiB"/>
    <set name="core_bandwidth" default="20GB/s"/>
    <set name="cache_bandwidth" default="50GB/s"/>
    <set name="net_bandwidth" default="23GB/s"/>
    <set name="net_latency" default="2us"/>
    <set name="message_cost" default="0.05us"/>
    <set name="idle_power" default="102W"/>
    <set name="full_power" default="600W"/>
    <set name="storage_bandwidth" default="240GB/s"/>
    <set name="storage_node_bandwidth" default="5GB/s"/>
  </include>
  <topology kind="dragonfly" shape="8, 1, 16" per_switch="16" about="Slingshot 11">
    <use part="node" count="2048"/>
    <link name="node link" level="node" bandwidth="net_bandwidth" latency="net_latency / 2" cost="message_cost"/>
    <link name="group link" count="2" bandwidth="net_bandwidth" latency="0.35us"/>
    <link name="global link" level="3" count="24" bandwidth="net_bandwidth" latency="0.6us"/>
  </topology>
  <collectives library="mpich" overhead="rank_overhead" copy="copy_bandwidth" reduction="reduction_bandwidth"/>
  <storage at="switch[*]" bandwidth="storage_bandwidth" node_bandwidth="storage_node_bandwidth" latency="storage_latency"/>
  <batch scheduler="slurm" charge="1" unit="core-hours" whole_nodes="true">
    <queue name="standard" nodes="512" time="48h"/>
    <queue name="small" nodes="4" time="72h" whole_nodes="false"/>
    <queue name="debug" nodes="4" time="30min" whole_nodes="false" restricted="true"/>
  </batch>
  <provenance><assumed of="power"/></provenance>
</machine>
