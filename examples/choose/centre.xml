<machine name="centre" version="1" about="Time on Karolina, at a made-up price">
  <include file="karolina"/>
  <use part="karolina"/>
  <batch scheduler="slurm" charge="0.01" unit="EUR" whole_nodes="true"/>
</machine>
