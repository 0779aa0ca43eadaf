<?xml version="1.0" encoding="UTF-8"?>
<calibration version="1" machine="anselm" algorithm="kwave-cuda" runs="36">
  <source>anselm-cuda.csv</source>
  <source>manual-anselm-cuda.csv</source>
  <parameter name="physics_cost" of="algorithm" value="0.476543" factor="1.79244" prior="1" prior-factor="2"/>
  <parameter name="odd_radix_cost" of="algorithm" value="0.613005" factor="1.2087" prior="0.5" prior-factor="2" correlations="0.8513"/>
  <parameter name="fft_passes" of="algorithm" value="1.93767" factor="1.21377" prior="1.5" prior-factor="1.5" correlations="-0.5297 -0.4545"/>
  <parameter name="prime_passes" of="algorithm" value="10.0498" factor="1.16187" prior="10" prior-factor="2" correlations="-0.1989 -0.1441 0.8669"/>
  <parameter name="launch_time" of="algorithm" value="7.0374e-06 s" factor="1.13149" prior="1e-05 s" prior-factor="1.5" correlations="0.2192 0.1952 -0.1431 -0.0223"/>
  <parameter name="net_bandwidth" of="machine" value="3600000000 B/s" factor="1.5" prior="3600000000 B/s" prior-factor="1.5" correlations="0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="net_latency" of="machine" value="1.7e-06 s" factor="2" prior="1.7e-06 s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="message_cost" of="machine" value="4e-07 s" factor="3" prior="4e-07 s" prior-factor="3" correlations="-0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000"/>
  <parameter name="memory_efficiency" of="machine" value="0.801578" factor="1.10751" prior="0.8" prior-factor="1.2" correlations="-0.1959 -0.1132 0.9260 0.9270 -0.0292 0.0000 0.0000 -0.0000"/>
  <parameter name="core_bandwidth" of="machine" value="11000000000 B/s" factor="1.5" prior="11000000000 B/s" prior-factor="1.5" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000"/>
  <parameter name="cache_bandwidth" of="machine" value="22000000000 B/s" factor="1.5" prior="22000000000 B/s" prior-factor="1.5" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000"/>
  <parameter name="storage_bandwidth" of="machine" value="6000000000 B/s" factor="2" prior="6000000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="storage_node_bandwidth" of="machine" value="600000000 B/s" factor="2" prior="600000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="storage_stripe_bandwidth" of="machine" value="600000000 B/s" factor="2" prior="600000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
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
  <left-out error="-0.0118317" cores="1"/>
  <left-out error="-0.0118317" cores="16"/>
  <left-out error="0.0695458" cores="1"/>
  <left-out error="0.0695458" cores="16"/>
  <left-out error="0.0562693" cores="1"/>
  <left-out error="0.0562693" cores="16"/>
  <left-out error="-0.0504906" cores="1"/>
  <left-out error="-0.0504906" cores="16"/>
  <left-out error="-0.0790675" cores="1"/>
  <left-out error="0.26845" cores="1"/>
  <left-out error="0.0516748" cores="1"/>
  <left-out error="0.0542356" cores="16"/>
  <left-out error="0.0173075" cores="1"/>
  <left-out error="-0.167505" cores="1"/>
  <left-out error="-0.166627" cores="16"/>
  <left-out error="-0.00884655" cores="1"/>
  <left-out error="-0.020978" cores="1"/>
  <left-out error="0.0155106" cores="1"/>
  <left-out error="0.019562" cores="1"/>
  <left-out error="-0.0488016" cores="1"/>
  <left-out error="0.0310742" cores="1"/>
  <left-out error="0.00455793" cores="1"/>
  <left-out error="-0.023981" cores="1"/>
  <left-out error="0.0171233" cores="1"/>
  <left-out error="0.0184734" cores="1"/>
  <left-out error="-0.0294626" cores="1"/>
  <left-out error="0.018371" cores="1"/>
  <left-out error="-0.0501909" cores="1"/>
  <left-out error="0.0206591" cores="1"/>
  <left-out error="0.0343949" cores="1"/>
  <left-out error="-0.0301813" cores="1"/>
  <left-out error="-0.0413458" cores="1"/>
  <left-out error="-0.0110177" cores="1"/>
  <left-out error="0.189746" cores="1"/>
  <left-out error="0.0135174" cores="1"/>
  <left-out error="-0.0225186" cores="1"/>
</calibration>
