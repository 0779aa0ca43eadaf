<?xml version="1.0" encoding="UTF-8"?>
<!--
  The GPUs are gpu-cluster's; p4de has gpu_memory=80GiB. The network's rate is from Stas Bekman's
  Machine Learning Engineering, and its efficiency and latency are near to Amazon's nccl-tests on two
  p4de. Assumed: the host, the power and the on-demand price.
-->
<machine name="p4d" version="1" like="dgx-a100" about="AWS p4d.24xlarge: 8 A100 of 40 GB and 4 x 100 Gb/s EFA; it grows to any -n">
  <param name="p4d_price" default="21.96" ranged="false" about="Of a node for an hour, in US dollars"/>
  <include file="gpu-cluster">
    <set name="gpu_memory" default="40GiB"/>
    <set name="nics" default="4"/>
    <set name="network" default="400Gb/s"/>
    <set name="net_efficiency" default="0.88"/>
    <set name="net_latency" default="72us"/>
    <set name="host_cores" default="48"/>
    <set name="host_memory" default="1152GiB"/>
  </include>
  <use part="gpu-cluster" name="cluster"/>
  <collectives launch="collective_launch" switch_reduces="switch_reduces" ll_efficiency="ll_efficiency"/>
  <storage at="cluster/switch[0]" bandwidth="storage_bandwidth"/>
  <batch charge="p4d_price / host_cores" unit="USD" whole_nodes="true"/>
  <provenance><assumed of="power"/></provenance>
</machine>
