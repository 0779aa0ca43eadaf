<?xml version="1.0" encoding="UTF-8"?>
<!--
  The GPUs are dgx-h100's. The network's rate is from Stas Bekman's Machine Learning Engineering; each
  GPU's four cards count as one. Its efficiency and latency are near to Amazon's nccl-tests on two
  nodes. Assumed: the host, the power and the on-demand price.
-->
<machine name="p5" version="1" like="dgx-h100" about="AWS p5.48xlarge: 8 H100 and 32 x 100 Gb/s EFA; it grows to any -n">
  <param name="p5_price" default="55.04" ranged="false" about="Of a node for an hour, in US dollars"/>
  <include file="gpu-cluster">
    <set name="tensor_flops" default="989Tflop/s"/>
    <set name="fp8_flops" default="1979Tflop/s"/>
    <set name="float_flops" default="67Tflop/s"/>
    <set name="double_flops" default="33.5Tflop/s"/>
    <set name="gpu_memory" default="81559MiB"/>
    <set name="gpu_bandwidth" default="3350GB/s"/>
    <set name="nvlink" default="450GB/s"/>
    <set name="nvlink_efficiency" default="0.79"/>
    <set name="pcie_bandwidth" default="52GB/s"/>
    <set name="network" default="3200Gb/s"/>
    <set name="collective_launch" default="5us"/>
    <set name="switch_reduces" default="1"/>
    <set name="idle_power" default="2500W"/>
    <set name="gpu_power" default="600W"/>
    <set name="net_efficiency" default="0.8"/>
    <set name="net_latency" default="28us"/>
    <set name="host_cores" default="96"/>
  </include>
  <use part="gpu-cluster" name="cluster"/>
  <collectives launch="collective_launch" switch_reduces="switch_reduces" ll_efficiency="ll_efficiency"/>
  <storage at="cluster/switch[0]" bandwidth="storage_bandwidth"/>
  <batch charge="p5_price / host_cores" unit="USD" whole_nodes="true"/>
  <provenance><assumed of="power"/></provenance>
</machine>
