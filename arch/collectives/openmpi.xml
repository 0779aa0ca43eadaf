<?xml version="1.0" encoding="UTF-8"?>
<!-- Its HAN component outranks the tuned one, and leaves each phase to it. -->
<collectives library="openmpi4" about="Open MPI 5">
  <use library="nccl" test="accelerated"/>
  <barrier algorithm="two_level"/>
  <broadcast algorithm="two_level"/>
  <reduce algorithm="two_level"/>
  <allreduce algorithm="two_level"/>
  <gather algorithm="two_level"/>
  <scatter algorithm="two_level"/>
  <allgather algorithm="two_level"/>
</collectives>
