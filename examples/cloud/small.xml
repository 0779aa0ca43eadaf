<?xml version="1.0" encoding="UTF-8"?>
<machine name="small" about="Cheap instances with little memory and a slow network">
  <param name="small_price" default="0.30" about="Of an instance for an hour"/>
  <include file="instances.xml">
    <set name="size" value="8"/>
    <set name="memory" value="16GiB"/>
    <set name="memory_bandwidth" value="40GB/s"/>
    <set name="network" value="5Gb/s"/>
    <set name="delay" value="80us"/>
  </include>
  <use part="instances"/>
  <batch charge="small_price / 8" unit="EUR" whole_nodes="true">
    <queue name="quota" nodes="8" about="The most instances that the account may rent"/>
  </batch>
</machine>
