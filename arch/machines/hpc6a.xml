<?xml version="1.0" encoding="UTF-8"?>
<!--
  From lscpu on such an instance: 2 EPYC 7R13, 96 cores and 4 NUMA nodes, which stand as sockets here.
  The latency is near to osu_latency between two. Assumed: all other speeds, the memory, the power and
  the on-demand price.
-->
<machine name="hpc6a" version="1" about="AWS hpc6a.48xlarge: 96 EPYC cores and 100 Gb/s EFA; it grows to any -n">
  <param name="hpc6a_price" default="2.88" ranged="false" about="Of an instance for an hour, in US dollars"/>
  <include file="generic">
    <set name="sockets" value="4"/>
    <set name="cores_per_socket" value="24"/>
    <set name="gpus" value="0"/>
    <set name="core_flops" default="42.4Gflop/s"/>
    <set name="core_scalar" default="2.7e9/s"/>
    <set name="memory" default="384GiB"/>
    <set name="memory_bandwidth" default="102.4GB/s"/>
    <set name="cache" default="96MiB"/>
    <set name="core_bandwidth" default="20GB/s"/>
    <set name="cache_bandwidth" default="50GB/s"/>
    <set name="net_bandwidth" default="11.5GB/s"/>
    <set name="net_latency" default="16us"/>
    <set name="message_cost" default="0.5us"/>
    <set name="idle_power" default="110W"/>
    <set name="full_power" default="520W"/>
  </include>
  <use part="generic" name="cluster"/>
  <collectives overhead="rank_overhead" copy="copy_bandwidth" reduction="reduction_bandwidth"/>
  <storage at="cluster/switch[0]" bandwidth="storage_bandwidth" node_bandwidth="storage_node_bandwidth" latency="storage_latency"/>
  <batch charge="hpc6a_price / 96" unit="USD" whole_nodes="true"/>
  <provenance><assumed of="power"/></provenance>
</machine>
