<?xml version="1.0" encoding="UTF-8"?>
<machine name="hpc" about="Whole servers on a fast fabric">
  <param name="hpc_price" default="7.00" about="Of an instance for an hour"/>
  <include file="instances.xml">
    <set name="size" value="96"/>
    <set name="memory" value="384GiB"/>
    <set name="memory_bandwidth" value="320GB/s"/>
    <set name="network" value="200Gb/s"/>
    <set name="delay" value="3us"/>
  </include>
  <use part="instances"/>
  <batch charge="hpc_price / 96" unit="EUR" whole_nodes="true">
    <queue name="quota" nodes="16" about="The most instances that the account may rent"/>
  </batch>
</machine>
