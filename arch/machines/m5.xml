<?xml version="1.0" encoding="UTF-8"?>
<!--
  Every figure is assumed, near to Amazon's descriptions and its on-demand price. A core is two vCPUs.
  Below 32 vCPUs, the network's rate is the one that an instance can keep up, not its burst rate.
-->
<machine name="m5" version="1" about="AWS M5: Xeon instances of any size, by default m5.24xlarge; it grows to any -n">
  <param name="vcpus" default="96" type="whole" min="2" max="96" about="Of an instance: 2 for m5.large, 4 for m5.xlarge, 16 for m5.4xlarge"/>
  <param name="m5_price" default="0.048" ranged="false" about="Of a vCPU for an hour, in US dollars"/>
  <include file="generic">
    <set name="sockets" value="vcpus gt 48 ? 2 : 1"/>
    <set name="cores_per_socket" value="ceil_div(vcpus, vcpus gt 48 ? 4 : 2)"/>
    <set name="gpus" value="0"/>
    <set name="core_flops" default="70Gflop/s"/>
    <set name="core_scalar" default="1.9e9/s"/>
    <set name="memory" default="vcpus * 4GiB"/>
    <set name="memory_bandwidth" default="128GB/s * min(1, vcpus / 32)"/>
    <set name="cache" default="33MiB"/>
    <set name="net_bandwidth" default="0.95 * (vcpus gt 64 ? 25Gb/s : vcpus gt 48 ? 20Gb/s : min(vcpus * 0.3125Gb/s, 12Gb/s))"/>
    <set name="net_latency" default="50us"/>
    <set name="message_cost" default="2us"/>
    <set name="idle_power" default="vcpus * 1.1W"/>
    <set name="full_power" default="vcpus * 5W"/>
  </include>
  <use part="generic" name="cluster"/>
  <collectives overhead="rank_overhead" copy="copy_bandwidth" reduction="reduction_bandwidth"/>
  <storage at="cluster/switch[0]" bandwidth="storage_bandwidth" node_bandwidth="storage_node_bandwidth" latency="storage_latency"/>
  <batch charge="2 * m5_price" unit="USD" whole_nodes="true"/>
  <provenance><assumed of="power"/></provenance>
</machine>
