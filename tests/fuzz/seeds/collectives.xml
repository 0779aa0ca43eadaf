<algorithm name="collectives">
  <process>
    <barrier/>
    <broadcast size="1MB"/>
    <reduce size="8B"/>
    <allreduce size="64KiB"/>
    <scan size="8B"/>
    <gather size="1kB"/>
    <scatter size="1kB"/>
    <allgather size="100B"/>
    <alltoall size="100B"/>
    <reducescatter size="1kB"/>
  </process>
</algorithm>
