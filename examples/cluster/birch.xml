<machine name="birch" version="1" about="A made-up cluster">
  <param name="net_bandwidth" default="100Gb/s" fit="1.5"/>
  <param name="net_latency" default="1.2us" fit="2" about="Between two nodes on one switch"/>
  <param name="message_cost" default="0.15us" fit="3" about="What a message takes of a node's link"/>

  <include file="node.xml">
    <set name="core_flops" value="3GHz * 16flop"/>
    <set name="memory_bandwidth" value="8 * 25.6GB/s"/>
  </include>

  <topology kind="fat-tree" shape="24, 4" up="1, 12">
    <use part="node" count="96"/>
    <link level="node" bandwidth="net_bandwidth" latency="net_latency / 2" cost="message_cost"/>
    <link level="1" bandwidth="net_bandwidth" latency="0.1us"/>
  </topology>

  <batch scheduler="slurm" charge="0.02" unit="EUR" whole_nodes="true">
    <queue name="short" nodes="96" time="4h"/>
    <queue name="long" nodes="16" time="72h"/>
  </batch>
</machine>
