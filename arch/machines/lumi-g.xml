<?xml version="1.0" encoding="UTF-8"?>
<!--
  From the LUMI user guide of October 2024: the counts, memories, the network's rate and groups, the
  queues and the charge of 4 GPU-hours for a node. The 16-bit rate is from Stas Bekman's Machine
  Learning Engineering. A die has links of 50 to 200 GB/s to some of the others; here it has 150 GB/s
  to a switch. RCCL is taken to work as NCCL does. All else is assumed.
-->
<machine name="lumi-g" version="1" like="dgx-a100" about="LUMI's GPU partition: 2,978 nodes of 4 MI250X, each two GPUs, in a Slingshot dragonfly">
  <include file="gpu-cluster">
    <set name="tensor_flops" default="191.5Tflop/s"/>
    <set name="tf32_flops" default="47.9Tflop/s"/>
    <set name="float_flops" default="23.9Tflop/s"/>
    <set name="double_flops" default="23.9Tflop/s"/>
    <set name="gpu_memory" default="64GiB"/>
    <set name="gpu_bandwidth" default="1638GB/s"/>
    <set name="nvlink" default="150GB/s"/>
    <set name="nvlink_latency" default="1.5us"/>
    <set name="pcie_bandwidth" default="25GB/s"/>
    <set name="nics" default="4"/>
    <set name="network" default="800Gb/s"/>
    <set name="net_latency" default="6us"/>
    <set name="collective_launch" default="15us"/>
    <set name="host_cores" default="64"/>
    <set name="host_memory" default="512GiB"/>
    <set name="idle_power" default="600W"/>
    <set name="gpu_power" default="200W"/>
    <set name="storage_bandwidth" default="240GB/s"/>
  </include>
  <topology kind="dragonfly" shape="24, 1, 32" per_switch="4" about="Slingshot 11">
    <use part="node" count="2978"/>
    <link name="network" level="node" count="nics" bandwidth="net_efficiency * network / nics" latency="max(net_latency / 2 - nvlink_latency * 0.6, 0s)"/>
    <link name="group link" count="4" bandwidth="net_efficiency * 25GB/s" latency="0.35us"/>
    <link name="global link" level="3" count="8" bandwidth="net_efficiency * 25GB/s" latency="0.6us"/>
  </topology>
  <collectives library="mpich" launch="collective_launch" ll_efficiency="ll_efficiency"/>
  <storage at="switch[*]" bandwidth="storage_bandwidth"/>
  <batch scheduler="slurm" charge="4 / host_cores" unit="GPU-hours" whole_nodes="true">
    <queue name="standard-g" kind="gpu" nodes="1024" time="48h"/>
    <queue name="small-g" kind="gpu" nodes="4" time="72h" whole_nodes="false" charge="0.5"/>
    <queue name="dev-g" kind="gpu" nodes="32" time="3h" whole_nodes="false" charge="0.5" restricted="true"/>
  </batch>
  <provenance><assumed of="power"/></provenance>
</machine>
