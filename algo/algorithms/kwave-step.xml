<algorithm name="kwave-step" about="The time loop that all k-Wave solvers and partitionings share, for inclusion">
  <!--
    The including solver declares three procedures:
      fft(to_spectrum)                  one transform of the whole grid, with the exchanges that it needs
      loop(traffic, physics, spectral)  one element-wise loop, and its two kinds of bytes for each point or mode
      save(size)                        writing so many bytes, over all processes
  -->
  <procedure name="forward"><call procedure="fft" name="forward" to_spectrum="1"/></procedure>
  <procedure name="inverse"><call procedure="fft" name="inverse" to_spectrum="0"/></procedure>

  <!-- plain: the arrays of floats that a loop reads and writes in a linear, lossless, homogeneous
       medium. extra: those that other physics adds. -->
  <procedure name="field_loop" args="plain extra">
    <call procedure="loop" spectral="0" traffic="4B * plain" physics="4B * extra * physics_cost"/>
  </procedure>
  <procedure name="spectral_loop" args="plain extra">
    <call procedure="loop" spectral="1" traffic="4B * plain" physics="4B * extra * physics_cost"/>
  </procedure>

  <procedure name="gradient" args="fields">
    <repeat times="fields"><call procedure="forward"/></repeat>
    <call procedure="spectral_loop" name="gradient" plain="2 * fields + 1 + 2 * dims" extra="0"/>
    <repeat times="dims"><call procedure="inverse"/></repeat>
  </procedure>

  <procedure name="absorption">
    <if test="nonlinear">
      <call procedure="field_loop" name="pressure terms" plain="0" extra="2 * dims + 3 + 2 * heterogeneous"/>
    </if>
    <else>
      <call procedure="field_loop" name="density sum" plain="0" extra="dims + 1"/>
      <call procedure="field_loop" name="divergence" plain="0" extra="dims + 1 + heterogeneous"/>
    </else>
    <repeat times="2"><call procedure="forward"/></repeat>
    <call procedure="spectral_loop" name="absorption" plain="0" extra="10"/>
    <repeat times="2"><call procedure="inverse"/></repeat>
  </procedure>

  <procedure name="sampling">
    <!-- Each component goes to its spectrum and back along its own axis, which adds up to one FFT each way. -->
    <if test="u_non_staggered_raw">
      <call procedure="forward"/>
      <call procedure="spectral_loop" name="shift" plain="4 * dims" extra="0"/>
      <call procedure="inverse"/>
    </if>
    <let name="arrays" value="(4 * sensor_series + 5 * sensor_statistics) * sensor_points / grid_points + 3 * grid_statistics"/>
    <if test="arrays"><call procedure="field_loop" name="sensor" plain="arrays" extra="0"/></if>
    <if test="not gathered"><call procedure="save" name="samples" size="sample_size"/></if>
  </procedure>

  <procedure name="time_step" args="source sampled">
    <call procedure="gradient" fields="1"/>
    <repeat times="dims">
      <call procedure="field_loop" name="velocity" plain="3" extra="heterogeneous"/>
    </repeat>
    <!-- The divergence in cylindrical coordinates has a third term, the radial velocity over the radius. -->
    <if test="axisymmetric">
      <call procedure="field_loop" name="radial term" plain="2" extra="0"/>
      <call procedure="forward"/>
    </if>
    <call procedure="gradient" fields="dims"/>
    <call procedure="field_loop" name="density" plain="3 * dims" extra="heterogeneous"/>
    <if test="source">
      <repeat times="max(1, source_components)">
        <call procedure="forward"/>
        <call procedure="spectral_loop" name="source" plain="5" extra="0"/>
        <call procedure="inverse"/>
      </repeat>
    </if>
    <if test="power_law"><call procedure="absorption"/></if>
    <call procedure="field_loop" name="pressure" plain="power_law ? 4 : dims + 1"
          extra="heterogeneous * (power_law or nonlinear ? 3 : 1)"/>
    <if test="sampled"><call procedure="sampling"/></if>
  </procedure>

  <!-- The source ends at some step, and sampling begins at another. -->
  <procedure name="time_loop">
    <let name="driven" value="min(nt, source_steps)"/>
    <let name="unsampled" value="nt - sampled_steps"/>
    <if test="min(driven, unsampled) gt 0">
      <repeat name="steps before sampling" times="min(driven, unsampled)">
        <call procedure="time_step" source="1" sampled="0"/>
      </repeat>
    </if>
    <if test="driven ne unsampled">
      <repeat name="early steps" times="abs(driven - unsampled)">
        <call procedure="time_step" source="driven gt unsampled" sampled="driven gt unsampled"/>
      </repeat>
    </if>
    <repeat name="steps" times="nt - max(driven, unsampled)">
      <call procedure="time_step" source="0" sampled="1"/>
    </repeat>
    <let name="rest" value="gathered ? output_file_size : result_size"/>
    <if test="rest gt 0B"><call procedure="save" name="results" size="rest"/></if>
  </procedure>
</algorithm>
