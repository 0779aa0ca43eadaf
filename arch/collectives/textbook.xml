<?xml version="1.0" encoding="UTF-8"?>
<!-- After Thakur, Rabenseifner and Gropp (2005). Trace simulators take these, and know no nodes. -->
<collectives about="One flat algorithm for short messages, and at most one for long ones">
  <barrier algorithm="dissemination"/>
  <broadcast algorithm="scatter_allgather" test="size ge 512KiB and ranks ge 8"/>
  <broadcast algorithm="binomial"/>
  <reduce algorithm="binomial"/>
  <allreduce algorithm="rabenseifner" test="size gt 2KiB"/>
  <allreduce algorithm="recursive_doubling"/>
  <gather algorithm="binomial"/>
  <scatter algorithm="binomial"/>
  <allgather algorithm="ring" test="size * ranks ge 512KiB"/>
  <allgather algorithm="bruck"/>
  <alltoall algorithm="together"/>
  <reducescatter algorithm="pairwise"/>
  <scan algorithm="recursive_doubling"/>
</collectives>
