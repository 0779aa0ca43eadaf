<algorithm name="kwave-multigpu" about="k-Wave on many GPUs: blocks with a local Fourier basis, which swap only their overlap">
  <include file="kwave-grid.xml"/>
  <let name="blocks" value="procs"/>
  <include file="kwave-gpu-step.xml"/>

  <process needs="gpu">
    <data name="fields" type="float" count="field_arrays * block_points"/>
    <data name="medium" type="float" count="medium_arrays * block_points"/>
    <data name="spectra" type="float" count="spectral_arrays * block_modes"/>
    <data name="output" size="output_size / blocks"/>
    <data name="program" size="program_size(29MiB, block_points)"/>
    <call procedure="time_loop"/>
  </process>
</algorithm>
