<?xml version="1.0" encoding="UTF-8"?>
<!--
  The thresholds of Open MPI's coll_tuned_decision_fixed.c, for commutative operations. Where archsim
  lacks an algorithm, the nearest stands in: `ring` for the neighbour exchange,
  `tree` for reduce-then-broadcast, `binary` for the split and in-order binary trees, `chain` for the
  pipeline, `recursive_halving` for the butterfly, and `together` for the linear and pairwise all-to-alls.
  Ranges of one octave in size are merged into their neighbours, and so are the choices for under 4 ranks.
-->
<collectives about="Open MPI 4.1, whose tuned component knows no nodes">
  <use library="nccl" test="accelerated"/>
  <barrier algorithm="linear" test="ranks ge 4 and ranks lt 8"/>
  <barrier algorithm="recursive_doubling" test="ranks lt 64"/>
  <barrier algorithm="tree" test="(ranks ge 256 and ranks lt 512) or (ranks ge 1024 and ranks lt 4096)"/>
  <barrier algorithm="dissemination"/>

  <broadcast algorithm="binary" test="ranks lt 8 ? size lt 2KiB : ranks ge 128 and ranks lt 256 and size lt 64KiB"/>
  <broadcast algorithm="chain" test="ranks lt 8 and size ge 1MiB"/>
  <broadcast algorithm="linear" test="ranks lt 16 and size ge (ranks lt 8 ? 8KiB : 32KiB)"/>
  <broadcast algorithm="binary" test="ranks ge 8 and ranks lt 16 and size ge 4KiB"/>
  <broadcast algorithm="scatter_doubling" test="ranks lt 32 ? size ge 1MiB : ranks ge 1024 and size ge (ranks lt 2048 ? 512KiB : 256KiB)"/>
  <broadcast algorithm="binomial" test="ranks lt 8 or (ranks lt 32 ? size ge 4KiB : ranks lt 64 and size lt 2KiB)"/>
  <broadcast algorithm="knomial"/>

  <reduce algorithm="binary" test="ranks lt 32 and size lt (ranks ge 8 and ranks lt 16 ? 8KiB : 4KiB)"/>
  <reduce algorithm="linear" test="ranks lt 8 and size ge 1MiB"/>
  <reduce algorithm="binomial"/>

  <allreduce algorithm="tree" test="ranks ge 128 and size lt (ranks lt 256 ? 128KiB : ranks lt 512 ? 4KiB : 2KiB)"/>
  <allreduce algorithm="recursive_doubling" test="ranks lt 32 and size lt (ranks lt 16 ? 8KiB : 4KiB)"/>
  <!-- Its rings are chosen only for fewer items than ranks, and then hand over to this. -->
  <allreduce algorithm="recursive_doubling" test="ranks lt 64 and size lt 128B"/>
  <allreduce algorithm="recursive_doubling" test="ranks ge 64 and ranks lt 256 and size lt 256KiB"/>
  <allreduce algorithm="recursive_doubling" test="ranks ge 512 and size lt (ranks lt 4096 ? 16KiB : 32KiB)"/>
  <allreduce algorithm="rabenseifner"/>

  <gather algorithm="linear" test="ranks lt 8 and size ge 32KiB"/>
  <gather algorithm="binomial"/>

  <scatter algorithm="binomial" test="size lt (ranks lt 8 ? 8KiB : ranks lt 32 ? 16KiB : 512B)"/>
  <scatter algorithm="linear"/>

  <allgather algorithm="ring" test="ranks ge 32 and size ge (ranks lt 64 ? 1KiB : ranks lt 256 ? 512B : ranks lt 512 ? 1KiB : ranks lt 1024 ? 2KiB : 4KiB)"/>
  <allgather algorithm="recursive_doubling" test="bit_and(ranks, ranks - 1) == 0"/>
  <allgather algorithm="bruck"/>

  <alltoall algorithm="bruck" test="ranks ge 16 and size lt (ranks lt 64 ? 512B : ranks lt 512 ? 1KiB : ranks lt 2048 ? 512B : ranks lt 4096 ? 1KiB : 2KiB)"/>
  <alltoall algorithm="together"/>

  <reducescatter algorithm="ring" test="ranks lt 64 and size * ranks ge (ranks lt 32 ? 256KiB : 512KiB)"/>
  <reducescatter algorithm="recursive_halving"/>

  <scan algorithm="chain"/>
</collectives>
