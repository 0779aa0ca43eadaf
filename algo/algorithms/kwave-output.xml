<algorithm name="kwave-output" about="The k-Wave solvers' output flags, for inclusion in kwave-grid">
  <param name="p_raw" default="0" type="flag" ranged="false" about="Write the pressure at the sensors on each step; implied if no flag is set"/>
  <param name="p_rms" default="0" type="flag" ranged="false" about="Its root mean square at the sensors"/>
  <param name="p_max" default="0" type="flag" ranged="false" about="Its maximum at the sensors"/>
  <param name="p_min" default="0" type="flag" ranged="false" about="Its minimum at the sensors"/>
  <param name="p_max_all" default="0" type="flag" ranged="false" about="Its maximum on the whole grid"/>
  <param name="p_min_all" default="0" type="flag" ranged="false" about="Its minimum on the whole grid"/>
  <param name="p_final" default="0" type="flag" ranged="false" about="Its last value on the whole grid"/>
  <param name="u_raw" default="0" type="flag" ranged="false" about="Write the velocity at the sensors on each step"/>
  <param name="u_rms" default="0" type="flag" ranged="false" about="Its root mean square at the sensors"/>
  <param name="u_max" default="0" type="flag" ranged="false" about="Its maximum at the sensors"/>
  <param name="u_min" default="0" type="flag" ranged="false" about="Its minimum at the sensors"/>
  <param name="u_max_all" default="0" type="flag" ranged="false" about="Its maximum on the whole grid"/>
  <param name="u_min_all" default="0" type="flag" ranged="false" about="Its minimum on the whole grid"/>
  <param name="u_final" default="0" type="flag" ranged="false" about="Its last value on the whole grid"/>
  <param name="u_non_staggered_raw" default="0" type="flag" ranged="false" about="As u_raw, but shifted to the pressure's points"/>
  <param name="copy_sensor_mask" default="0" type="flag" ranged="false" about="Write the sensors' positions"/>
  <param name="sampling_start" default="1" type="whole" min="1" max="nt" ranged="false" about="The first step that is sampled, as -s"/>
  <param name="compression" default="0" type="whole" min="0" max="9" ranged="false" about="The level of deflate, as -c"/>

  <let name="sensor_statistics" value="p_rms + p_max + p_min + dims * (u_rms + u_max + u_min)"/>
  <let name="grid_statistics" value="p_max_all + p_min_all + dims * (u_max_all + u_min_all)"/>
  <let name="final_fields" value="p_final + dims * u_final"/>
  <let name="sensor_series" value="max(p_raw + dims * (u_raw + u_non_staggered_raw), sensor_statistics + grid_statistics + final_fields eq 0)"/>

  <let name="mask_size" value="sensor_cuboids ? 0B : 8B * sensor_points"/>
  <let name="statistics_size" value="4B * (sensor_statistics * sensor_points + grid_statistics * grid_points)"/>
  <let name="sample_size" value="4B * sensor_series * sensor_points" about="Written on each sampled step"/>
  <let name="gathered" value="sample_size lt 1MiB" about="Caches gather small samples into long writes, which count at the end"/>
  <let name="sampled_steps" value="nt + 1 - sampling_start"/>
  <let name="result_size" value="statistics_size + 4B * final_fields * grid_points + copy_sensor_mask * mask_size" about="Written at the end"/>
  <let name="output_file_size" value="1.0 * sample_size * sampled_steps + result_size"/>
  <!-- HDF5 deflates on one core, and a pressure field shrinks by only a tenth. -->
  <function name="deflate_time" args="size" value="compression ? size / 40MB/s : 0s"/>

  <!-- A time series is gathered in the scratch arrays. The shifted velocity has arrays and a spectrum of its own. -->
  <let name="shift_size" value="u_non_staggered_raw * 4B * grid_points * (dims + 1 + 2 / min(nx, ny, nz gt 1 ? nz : ny))"/>
  <let name="output_size" value="mask_size + statistics_size + shift_size"/>
  <!-- Up to 32 MiB of sensors are one HDF5 chunk, and more go in chunks of 8 MiB; a field's chunk is a plane. HDF5 holds two
       while it writes one, and each open dataset caches 1 MiB of smaller ones. -->
  <let name="sensor_chunk" value="4B * sensor_points le 32MiB ? 4B * sensor_points : 8MiB + sensor_cuboids * 4B * nx * ny"/>
  <let name="largest_chunk" value="max((sensor_series + sensor_statistics gt 0) * sensor_chunk, (grid_statistics + final_fields gt 0) * 4B * nx * ny)"/>
  <let name="hdf5_size" value="2 * largest_chunk + sensor_series * min(1MiB, 1.0 * sensor_chunk * sampled_steps)
                               + sensor_statistics * min(1MiB, sensor_chunk) + grid_statistics * min(1MiB, 4B * grid_points)"/>
</algorithm>
