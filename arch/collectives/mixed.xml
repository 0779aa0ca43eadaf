<?xml version="1.0" encoding="UTF-8"?>
<!--
  For a machine whose library is not known. Measured short all-gathers are far faster than any flat
  algorithm on full nodes, and long ones take as long as MPICH's ring.
-->
<collectives library="mpich" about="MPICH's rules, with Open MPI's gather and short all-gather">
  <use library="nccl" test="accelerated"/>
  <gather algorithm="two_level"/>
  <allgather algorithm="two_level" test="size * ranks lt 512KiB"/>
</collectives>
