<?xml version="1.0" encoding="UTF-8"?>
<!--
  The figures are those of m5, and all are assumed.
-->
<machine name="m5.4xlarge" version="1" about="AWS m5.4xlarge: 8 cores; it grows to any -n">
  <include file="m5">
    <set name="vcpus" value="16"/>
  </include>
  <use part="generic" name="cluster"/>
  <collectives overhead="rank_overhead" copy="copy_bandwidth" reduction="reduction_bandwidth"/>
  <storage at="cluster/switch[0]" bandwidth="storage_bandwidth" node_bandwidth="storage_node_bandwidth" latency="storage_latency"/>
  <batch charge="2 * m5_price" unit="USD" whole_nodes="true"/>
  <provenance><assumed of="power"/></provenance>
</machine>
