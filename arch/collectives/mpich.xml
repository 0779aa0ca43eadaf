<?xml version="1.0" encoding="UTF-8"?>
<!--
  The thresholds of MPICH's maint/tuning/coll/{ch4,mpir}/generic.json, and for the all-reduce
  MPIR_CVAR_ALLREDUCE_SHORT_MSG_SIZE. Items are taken to have 8 bytes.
  `together` stands for its scattered and pairwise all-to-alls.
-->
<collectives about="MPICH">
  <use library="nccl" test="accelerated"/>
  <barrier algorithm="two_level"/>
  <barrier algorithm="dissemination"/>

  <broadcast algorithm="two_level" test="ranks lt 8 or size lt 12KiB or (size lt 512KiB and bit_and(ranks, ranks - 1) == 0)"/>
  <broadcast algorithm="binomial" test="ranks lt 8 or size le 12KiB"/>
  <broadcast algorithm="scatter_doubling" test="size le 512KiB and bit_and(ranks, ranks - 1) == 0"/>
  <broadcast algorithm="scatter_allgather"/>

  <reduce algorithm="two_level"/>
  <reduce algorithm="binomial" test="size le 2KiB or size lt 8B * 2 ^ floor(log2(ranks))"/>
  <reduce algorithm="rabenseifner"/>

  <allreduce algorithm="two_level"/>
  <allreduce algorithm="recursive_doubling" test="size le 2KiB or size lt 8B * 2 ^ floor(log2(ranks))"/>
  <allreduce algorithm="rabenseifner"/>

  <gather algorithm="binomial"/>
  <scatter algorithm="binomial"/>

  <allgather algorithm="recursive_doubling" test="size * ranks lt 512KiB and bit_and(ranks, ranks - 1) == 0"/>
  <allgather algorithm="bruck" test="size * ranks lt 80KiB"/>
  <allgather algorithm="ring"/>

  <alltoall algorithm="bruck" test="size le 256B and ranks ge 8"/>
  <alltoall algorithm="together"/>

  <reducescatter algorithm="recursive_halving" test="size * ranks lt 512KiB"/>
  <reducescatter algorithm="pairwise"/>

  <scan algorithm="recursive_doubling"/>
</collectives>
