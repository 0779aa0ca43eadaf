<?xml version="1.0" encoding="UTF-8"?>
<!--
  The figures and their sources are those of gpu-cluster. The price is assumed, and so is a network
  that never blocks. For the first model, set gpu_memory=40GiB, which also sets its bandwidth.
-->
<machine name="dgx-a100" version="1" about="NVIDIA DGX A100: 8 A100 and 8 x 200 Gb/s a node; it grows to any -n">
  <param name="a100_price" default="14" ranged="false" about="Of a node for an hour, in US dollars"/>
  <include file="gpu-cluster"/>
  <use part="gpu-cluster" name="cluster"/>
  <collectives launch="collective_launch" switch_reduces="switch_reduces" ll_efficiency="ll_efficiency"/>
  <storage at="cluster/switch[0]" bandwidth="storage_bandwidth"/>
  <batch charge="a100_price / host_cores" unit="USD" whole_nodes="true"/>
  <provenance><assumed of="power"/></provenance>
</machine>
