<algorithm name="kwave-grid" about="The problem that the k-Wave solvers share, for inclusion">
  <param name="nx" default="256" type="whole" min="2" max="100000" about="Grid points along x, boundary layer included"/>
  <param name="ny" default="256" type="whole" min="2" max="100000" about="Grid points along y"/>
  <param name="nz" default="256" type="whole" min="1" max="100000" about="Grid points along z; 1 for a 2-D run"/>
  <param name="nt" default="1000" type="whole" min="1" about="Time steps"/>

  <!-- The physics defaults to the costliest, so a forgotten flag never gives too short a time. -->
  <param name="nonlinear" default="1" type="flag" about="Nonlinear propagation"/>
  <param name="absorbing" default="1" type="whole" min="0" max="2" about="0 lossless, 1 power law, 2 Stokes"/>
  <param name="heterogeneous" default="1" type="flag" about="The medium varies in space"/>
  <param name="source_steps" default="0" type="whole" min="0" about="Steps on which a source of mode 2 is active"/>
  <param name="sensor_points" default="0" type="whole" min="0" about="Points that are sampled on every step"/>
  <param name="axisymmetric" default="0" type="flag" about="y is a radius, and nz is 1"/>
  <param name="source_components" default="1" type="whole" min="0" max="4" ranged="false" about="How many of p, ux, uy and uz that source has"/>

  <!-- These decide the memory alone. An input file states them. -->
  <param name="initial_pressure" default="1" type="flag" ranged="false" about="There is an initial pressure"/>
  <param name="sensor_cuboids" default="0" type="flag" ranged="false" about="The sensors are cuboids, not a list of points"/>
  <param name="varying_c0" default="1" type="flag" ranged="false" about="A heterogeneous medium's sound speed is an array"/>
  <param name="varying_rho0" default="1" type="flag" ranged="false" about="So is its density"/>
  <param name="varying_BonA" default="1" type="flag" ranged="false" about="So is its nonlinearity"/>
  <param name="varying_alpha_coeff" default="1" type="flag" ranged="false" about="So is its absorption"/>

  <param name="physics_cost" default="1" fit="2" about="Scales the memory traffic that absorption, nonlinearity and heterogeneity add"/>
  <param name="odd_radix_cost" default="0.5" fit="2" about="Extra cost of a length without factors of 2, as a share of a power of two's"/>

  <let name="dims" value="nz gt 1 ? 3 : 2" max="axisymmetric ? 2 : 3" about="An axisymmetric run needs nz=1"/>
  <let name="power_law" value="absorbing eq 1 and not axisymmetric" about="Axisymmetric runs have only Stokes absorption"/>
  <let name="grid_points" value="nx * ny * nz"/>

  <include file="kwave-output.xml"/>

  <!-- Now and then an FFT or a transpose is far slower at one size. One calibration has too few runs to show that tail, but those
       of all solvers together do: a run takes e^x times its prediction with a chance of about 0.19 * exp(-x / 0.15). -->
  <walltime margin="(0.19 / risk) ^ 0.15"/>

  <!-- Pressure and three scratch arrays; then velocity, its gradient and density for each axis. -->
  <let name="field_arrays" value="4 + initial_pressure + 3 * dims"/>
  <!-- Density is also held on each staggered grid. Both absorption coefficients follow from the sound speed too. -->
  <let name="absorption_arrays" value="(varying_c0 or varying_alpha_coeff) * ((absorbing gt 0) + power_law)"/>
  <let name="medium_arrays" value="heterogeneous * (varying_c0 + varying_rho0 * (1 + dims) + varying_BonA * nonlinear + absorption_arrays)"/>
  <let name="spectral_arrays" value="2 * dims + 1 + 2 * power_law + (source_steps gt 0)"/>
  <let name="input_file_size" value="4B * grid_points * (initial_pressure + medium_arrays - heterogeneous * power_law * (absorption_arrays gt 0)) + mask_size"/>
  <!-- The FFT plans and HDF5's buffers for reading grow with a plane of the grid. -->
  <function name="program_size" args="code points" value="code + 48B * points ^ (2 / 3)"/>

  <!-- The share of a length's FFT stages that are not radix 2. -->
  <function name="odd_share" args="n" value="n gt 1 ? 1 - multiplicity(n, 2) / log2(n) : 0"/>
  <!-- A factor that the library has no kernel for costs in proportion to its size, until Rader's or
       Bluestein's method takes over, whose cost is level. From 0 for a fast length up to 1. -->
  <function name="roughness" args="n fast" value="min(1, max(0, largest_prime_factor(n) - fast) / 40)"/>
</algorithm>
