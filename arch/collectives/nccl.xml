<?xml version="1.0" encoding="UTF-8"?>
<!-- NCCL has no thresholds: `nccl` takes the algorithm and protocol with the least estimated time. -->
<collectives about="NVIDIA's NCCL, to which the MPI libraries leave collectives among GPUs">
  <barrier algorithm="nccl"/>
  <broadcast algorithm="nccl"/>
  <reduce algorithm="nccl"/>
  <allreduce algorithm="nccl"/>
  <allgather algorithm="nccl"/>
  <reducescatter algorithm="nccl"/>
  <alltoall algorithm="nccl"/>
</collectives>
