<?xml version="1.0" encoding="UTF-8"?>
<!--
  From NVIDIA's figures: the 16-bit rate, the memory and NVLink. Near to nccl-tests on such a node:
  nvlink_efficiency and collective_launch. Assumed: the other rates, the network, the host, the
  power and the price.
-->
<machine name="dgx-h100" version="1" about="NVIDIA DGX H100: 8 H100 and 8 x 400 Gb/s a node; it grows to any -n">
  <param name="h100_price" default="24" ranged="false" about="Of a node for an hour, in US dollars"/>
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
    <set name="host_cores" default="112"/>
  </include>
  <use part="gpu-cluster" name="cluster"/>
  <collectives launch="collective_launch" switch_reduces="switch_reduces" ll_efficiency="ll_efficiency"/>
  <storage at="cluster/switch[0]" bandwidth="storage_bandwidth"/>
  <batch charge="h100_price / host_cores" unit="USD" whole_nodes="true"/>
  <provenance><assumed of="power"/></provenance>
</machine>
