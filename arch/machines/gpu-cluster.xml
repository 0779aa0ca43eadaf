<?xml version="1.0" encoding="UTF-8"?>
<!--
  The defaults are a DGX A100's. From NVIDIA's figures: the GPUs' rates, memory and NVLink.
  Near to nccl-tests on such nodes: the two efficiencies, nvlink_latency and collective_launch.
  All else is assumed.
-->
<machine name="gpu-cluster" version="1" like="dgx-a100" about="Nodes of GPUs on one switch, whose speeds are all parameters; it grows to any -n">
  <param name="gpus" default="8" type="whole" min="1" about="In a node"/>
  <param name="tensor_flops" default="312Tflop/s" about="Dense peak of a GPU in 16 bits"/>
  <param name="fp8_flops" default="tensor_flops" about="In fp8; a GPU that lacks it uses 16 bits"/>
  <param name="tf32_flops" default="tensor_flops / 2"/>
  <param name="float_flops" default="19.5Tflop/s"/>
  <param name="double_flops" default="9.7Tflop/s"/>
  <param name="gpu_memory" default="80GiB" ranged="false" about="Of one GPU"/>
  <param name="gpu_bandwidth" default="gpu_memory gt 48GiB ? 2039GB/s : 1555GB/s" about="Peak of a GPU's memory"/>
  <param name="memory_efficiency" default="0.78" min="0.4" max="0.95" fit="1.1" about="Share of the peak memory bandwidth that programs reach"/>
  <param name="nvlink" default="300GB/s" about="Peak from a GPU to the others of its node, each way"/>
  <param name="nvlink_efficiency" default="0.75" min="0.3" max="1" fit="1.08" about="Share of it that collectives reach"/>
  <param name="nvlink_latency" default="0.8us" about="Between two GPUs of a node"/>
  <param name="pcie_bandwidth" default="26GB/s" about="Of a GPU, to the host and the network"/>
  <param name="nics" default="gpus" type="whole" min="1" about="Network cards of a node"/>
  <param name="network" default="1600Gb/s" about="Of a node, over all its cards"/>
  <param name="net_efficiency" default="0.9" min="0.2" max="1" fit="1.15" about="Share of it that collectives reach"/>
  <param name="net_latency" default="4us" about="Between GPUs of two nodes"/>
  <param name="collective_launch" default="9us" about="What NCCL takes for any collective"/>
  <param name="switch_reduces" default="0" type="flag" about="The NVLink switch can add up, as NVLS needs"/>
  <param name="ll_efficiency" default="1" max="1.2" about="Of NCCL's low-latency protocols in a node, against version 2.27's"/>
  <param name="host_cores" default="128" type="whole" min="1"/>
  <param name="host_memory" default="2TiB"/>
  <param name="idle_power" default="1500W" ranged="false" about="Of a node that does nothing"/>
  <param name="gpu_power" default="340W" ranged="false" about="What a busy GPU adds"/>
  <param name="storage_bandwidth" default="100GB/s" about="Of the file system, for all nodes together"/>

  <part name="card">
    <memory name="ram" capacity="gpu_memory"/>
    <arithmetic name="gpu" kind="gpu">
      <op name="flop" type="double" rate="double_flops"/>
      <op name="flop" type="float" rate="float_flops"/>
      <op name="flop" type="tf32" rate="tf32_flops"/>
      <op name="flop" type="half" rate="tensor_flops"/>
      <op name="flop" type="fp8" rate="fp8_flops"/>
    </arithmetic>
    <link name="GPU memory" from="ram" to="gpu" bandwidth="memory_efficiency * gpu_bandwidth" duplex="half"/>
    <power idle="0W" full="gpu_power"/>
  </part>

  <part name="host">
    <memory name="ram" capacity="host_memory"/>
    <switch name="controller"/>
    <arithmetic name="core" count="host_cores">
      <op name="flop" type="double" rate="36Gflop/s"/>
      <op name="flop" type="float" rate="72Gflop/s"/>
      <op name="scalar" rate="2.2e9/s"/>
    </arithmetic>
    <link name="memory bus" from="ram" to="controller" bandwidth="320GB/s" duplex="half"/>
    <link name="memory limit of a core" from="controller" to="core[*]" bandwidth="16GB/s" shared="false"/>
  </part>

  <part name="node">
    <use part="host"/>
    <use part="card" count="gpus"/>
    <switch name="nvswitch"/>
    <switch name="nic"/>
    <link name="NVLink" from="card[*]/ram" to="nvswitch" bandwidth="nvlink_efficiency * nvlink" latency="nvlink_latency / 2"/>
    <link name="PCIe" from="card[*]/ram" to="nic" bandwidth="pcie_bandwidth" latency="nvlink_latency * 0.6"/>
    <link from="host/ram" to="nic"/>
    <power idle="idle_power" full="idle_power + 400W"/>
  </part>

  <topology kind="star">
    <use part="node" count="max(1, ceil_div(cores, host_cores))"/>
    <link name="network" level="node" count="nics" bandwidth="net_efficiency * network / nics" latency="max(net_latency / 2 - nvlink_latency * 0.6, 0s)"/>
  </topology>

  <collectives launch="collective_launch" switch_reduces="switch_reduces" ll_efficiency="ll_efficiency"/>
  <storage at="switch[0]" bandwidth="storage_bandwidth"/>
  <provenance><assumed of="power"/></provenance>
</machine>
