<?xml version="1.0" encoding="UTF-8"?>
<calibration version="1" machine="anselm" algorithm="kwave-multigpu" runs="30">
  <source>anselm-cuda-one-core.csv</source>
  <source>manual-anselm-cuda.csv</source>
  <parameter name="physics_cost" of="algorithm" value="0.496135" factor="1.72006" prior="1" prior-factor="2"/>
  <parameter name="odd_radix_cost" of="algorithm" value="0.596695" factor="1.19616" prior="0.5" prior-factor="2" correlations="0.8179"/>
  <parameter name="fft_passes" of="algorithm" value="1.9215" factor="1.21746" prior="1.5" prior-factor="1.5" correlations="-0.4631 -0.4830"/>
  <parameter name="prime_passes" of="algorithm" value="10.0024" factor="1.15791" prior="10" prior-factor="2" correlations="-0.0957 -0.1606 0.8652"/>
  <parameter name="launch_time" of="algorithm" value="7.10409e-06 s" factor="1.13653" prior="1e-05 s" prior-factor="1.5" correlations="0.2071 0.1999 -0.1041 0.0242"/>
  <parameter name="net_bandwidth" of="machine" value="3600000000 B/s" factor="1.5" prior="3600000000 B/s" prior-factor="1.5" correlations="0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="net_latency" of="machine" value="1.7e-06 s" factor="2" prior="1.7e-06 s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="message_cost" of="machine" value="4e-07 s" factor="3" prior="4e-07 s" prior-factor="3" correlations="-0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000"/>
  <parameter name="memory_efficiency" of="machine" value="0.797011" factor="1.09684" prior="0.8" prior-factor="1.2" correlations="-0.1063 -0.1481 0.9219 0.9381 0.0181 0.0000 0.0000 -0.0000"/>
  <parameter name="core_bandwidth" of="machine" value="11000000000 B/s" factor="1.5" prior="11000000000 B/s" prior-factor="1.5" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000"/>
  <parameter name="cache_bandwidth" of="machine" value="22000000000 B/s" factor="1.5" prior="22000000000 B/s" prior-factor="1.5" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000"/>
  <parameter name="storage_bandwidth" of="machine" value="6000000000 B/s" factor="2" prior="6000000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="storage_node_bandwidth" of="machine" value="600000000 B/s" factor="2" prior="600000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="storage_stripe_bandwidth" of="machine" value="600000000 B/s" factor="2" prior="600000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <range name="cores" low="1" high="1"/>
  <range name="algorithm.nx" low="40" high="512"/>
  <range name="algorithm.ny" low="40" high="405"/>
  <range name="algorithm.nz" low="40" high="600"/>
  <range name="algorithm.nonlinear" low="0" high="1"/>
  <range name="algorithm.absorbing" low="0" high="1"/>
  <range name="algorithm.heterogeneous" low="0" high="1"/>
  <range name="algorithm.source_steps" low="0" high="0"/>
  <range name="algorithm.sensor_points" low="0" high="0"/>
  <range name="algorithm.axisymmetric" low="0" high="0"/>
  <range name="machine.rank_overhead" low="2.5e-07" high="2.5e-07"/>
  <range name="machine.copy_bandwidth" low="5000000000" high="5000000000"/>
  <range name="machine.reduction_bandwidth" low="3000000000" high="3000000000"/>
  <range name="machine.storage_latency" low="0.0002" high="0.0002"/>
  <range name="machine.collectives" low="0" high="0"/>
  <left-out error="-0.00496691" cores="1"/>
  <left-out error="0.0725821" cores="1"/>
  <left-out error="0.0644577" cores="1"/>
  <left-out error="-0.04226" cores="1"/>
  <left-out error="-0.0784144" cores="1"/>
  <left-out error="0.268793" cores="1"/>
  <left-out error="0.0593418" cores="1"/>
  <left-out error="0.0205601" cores="1"/>
  <left-out error="-0.155803" cores="1"/>
  <left-out error="-0.0148609" cores="1"/>
  <left-out error="-0.022864" cores="1"/>
  <left-out error="0.0160342" cores="1"/>
  <left-out error="0.0160026" cores="1"/>
  <left-out error="-0.0484431" cores="1"/>
  <left-out error="0.0315792" cores="1"/>
  <left-out error="0.00233805" cores="1"/>
  <left-out error="-0.0224662" cores="1"/>
  <left-out error="0.0147421" cores="1"/>
  <left-out error="0.0206056" cores="1"/>
  <left-out error="-0.0296184" cores="1"/>
  <left-out error="0.0162954" cores="1"/>
  <left-out error="-0.048516" cores="1"/>
  <left-out error="0.0228162" cores="1"/>
  <left-out error="0.0342922" cores="1"/>
  <left-out error="-0.0297522" cores="1"/>
  <left-out error="-0.0394372" cores="1"/>
  <left-out error="-0.00853272" cores="1"/>
  <left-out error="0.191048" cores="1"/>
  <left-out error="0.00971774" cores="1"/>
  <left-out error="-0.0219334" cores="1"/>
</calibration>
