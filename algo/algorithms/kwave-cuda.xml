<algorithm name="kwave-cuda" about="k-Wave's CUDA solver: ultrasound on one GPU">
  <include file="kwave-grid.xml"/>
  <let name="blocks" value="1"/>
  <include file="kwave-gpu-step.xml"/>

  <process count="1" needs="gpu">
    <data name="fields" type="float" count="field_arrays * block_points"/>
    <data name="medium" type="float" count="medium_arrays * block_points"/>
    <data name="spectra" type="float" count="spectral_arrays * block_modes"/>
    <data name="output" size="output_size"/>
    <data name="program" size="program_size(29MiB, block_points)"/>
    <call procedure="time_loop"/>
  </process>
</algorithm>
