<?xml version="1.0" encoding="UTF-8"?>
<machine name="general" about="General-purpose instances on Ethernet">
  <param name="general_price" default="1.50" about="Of an instance for an hour"/>
  <include file="instances.xml">
    <set name="size" value="16"/>
    <set name="memory" value="128GiB"/>
    <set name="memory_bandwidth" value="80GB/s"/>
    <set name="network" value="12.5Gb/s"/>
    <set name="delay" value="50us"/>
  </include>
  <use part="instances"/>
  <batch charge="general_price / 16" unit="EUR" whole_nodes="true">
    <queue name="quota" nodes="32" about="The most instances that the account may rent"/>
  </batch>
</machine>
