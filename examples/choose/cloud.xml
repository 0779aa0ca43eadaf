<machine name="cloud" version="1" about="Made-up instances of 64 cores on Ethernet">
  <include file="generic">
    <set name="cores_per_socket" value="32"/>
    <set name="memory_bandwidth" value="400GB/s"/>
    <set name="cache" value="128MiB"/>
    <set name="net_bandwidth" value="50Gb/s"/>
    <set name="net_latency" value="15us"/>
    <set name="gpus" value="0"/>
  </include>
  <use part="generic"/>
  <batch scheduler="slurm" charge="0.04" unit="EUR" whole_nodes="true"/>
</machine>
