<?xml version="1.0" encoding="UTF-8"?>
<calibration version="1" machine="salomon" algorithm="kwave-mpi" runs="33">
  <source>salomon-mpi.csv</source>
  <parameter name="physics_cost" of="algorithm" value="1" factor="2" prior="1" prior-factor="2"/>
  <parameter name="odd_radix_cost" of="algorithm" value="0.895951" factor="1.87326" prior="0.5" prior-factor="2" correlations="0.0000"/>
  <parameter name="fft_efficiency" of="algorithm" value="0.170812" factor="1.25463" prior="0.2" prior-factor="1.3" correlations="0.0000 0.1176"/>
  <parameter name="fft_passes" of="algorithm" value="3.26074" factor="1.29164" prior="3" prior-factor="1.3" correlations="0.0000 0.0082 0.0062"/>
  <parameter name="exchange_efficiency" of="algorithm" value="0.191268" factor="2.032" prior="0.2" prior-factor="3" correlations="-0.0000 0.0292 0.0237 0.0476"/>
  <parameter name="match_time" of="algorithm" value="4.50804e-08 s" factor="1.18807" prior="5e-08 s" prior-factor="3" correlations="0.0000 0.1281 -0.0502 0.1164 0.0625"/>
  <parameter name="prime_stages" of="algorithm" value="65.9022" factor="1.35091" prior="50" prior-factor="1.5" correlations="0.0000 -0.1137 0.4749 0.0107 -0.0720 -0.1111"/>
  <parameter name="odd_x_cost" of="algorithm" value="0.75919" factor="1.58411" prior="1" prior-factor="2" correlations="0.0000 0.0593 0.3323 0.0022 -0.0529 0.0375 -0.3937"/>
  <parameter name="net_bandwidth" of="machine" value="5526330000 B/s" factor="1.64713" prior="6000000000 B/s" prior-factor="2" correlations="0.0000 0.0175 -0.0635 -0.0078 -0.9912 -0.0017 0.0588 0.0496"/>
  <parameter name="net_latency" of="machine" value="1.50776e-06 s" factor="1.99993" prior="1.5e-06 s" prior-factor="2" correlations="0.0000 0.0002 -0.0001 -0.0002 -0.0002 0.0019 0.0001 0.0004 0.0002"/>
  <parameter name="message_cost" of="machine" value="7.19693e-07 s" factor="1.1972" prior="3e-07 s" prior-factor="3" correlations="0.0000 -0.1271 0.0342 -0.0455 -0.0974 -0.6868 0.1116 -0.0314 0.0876 -0.0074"/>
  <parameter name="memory_efficiency" of="machine" value="0.729979" factor="1.19195" prior="0.8" prior-factor="1.2" correlations="0.0000 -0.0114 -0.0072 0.0598 -0.0474 -0.1348 -0.0065 0.0003 0.0095 0.0001 0.0246"/>
  <parameter name="core_bandwidth" of="machine" value="13000000000 B/s" factor="1.5" prior="13000000000 B/s" prior-factor="1.5" correlations="0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="cache_bandwidth" of="machine" value="28705700000 B/s" factor="1.48575" prior="25000000000 B/s" prior-factor="1.5" correlations="0.0000 0.0133 -0.0035 -0.0224 -0.0034 0.0086 -0.0056 -0.0046 -0.0128 0.0004 0.0821 0.0435 0.0000"/>
  <parameter name="storage_bandwidth" of="machine" value="30000000000 B/s" factor="2" prior="30000000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="storage_node_bandwidth" of="machine" value="600000000 B/s" factor="2" prior="600000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="storage_stripe_bandwidth" of="machine" value="600000000 B/s" factor="2" prior="600000000 B/s" prior-factor="2" correlations="0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <range name="cores" low="48" high="600"/>
  <range name="threads" low="1" high="1"/>
  <range name="algorithm.nx" low="40" high="784"/>
  <range name="algorithm.ny" low="40" high="600"/>
  <range name="algorithm.nz" low="40" high="784"/>
  <range name="algorithm.nonlinear" low="0" high="0"/>
  <range name="algorithm.absorbing" low="0" high="0"/>
  <range name="algorithm.heterogeneous" low="0" high="0"/>
  <range name="algorithm.source_steps" low="0" high="0"/>
  <range name="algorithm.sensor_points" low="0" high="0"/>
  <range name="algorithm.axisymmetric" low="0" high="0"/>
  <range name="algorithm.partitioning" low="0" high="0"/>
  <range name="algorithm.fft_library" low="0" high="0"/>
  <range name="machine.rank_overhead" low="2.5e-07" high="2.5e-07"/>
  <range name="machine.copy_bandwidth" low="5000000000" high="5000000000"/>
  <range name="machine.reduction_bandwidth" low="3000000000" high="3000000000"/>
  <range name="machine.storage_latency" low="0.0002" high="0.0002"/>
  <range name="machine.collectives" low="0" high="0"/>
  <left-out error="0.0705061" cores="48"/>
  <left-out error="-0.14752" cores="192"/>
  <left-out error="0.139772" cores="192"/>
  <left-out error="0.603127" cores="408"/>
  <left-out error="-0.0915701" cores="48"/>
  <left-out error="-0.00137433" cores="192"/>
  <left-out error="-0.00862891" cores="120"/>
  <left-out error="0.0568941" cores="192"/>
  <left-out error="0.0351291" cores="216"/>
  <left-out error="-0.109387" cores="192"/>
  <left-out error="-0.142515" cores="192"/>
  <left-out error="-0.0329012" cores="192"/>
  <left-out error="0.0344742" cores="192"/>
  <left-out error="-0.0456283" cores="192"/>
  <left-out error="0.0216387" cores="264"/>
  <left-out error="0.0448401" cores="192"/>
  <left-out error="0.367303" cores="480"/>
  <left-out error="-0.0464664" cores="192"/>
  <left-out error="0.0192923" cores="216"/>
  <left-out error="0.0761772" cores="192"/>
  <left-out error="-0.0312166" cores="408"/>
  <left-out error="0.00406182" cores="192"/>
  <left-out error="-0.0852127" cores="480"/>
  <left-out error="0.00248569" cores="192"/>
  <left-out error="-0.444943" cores="600"/>
  <left-out error="0.163933" cores="192"/>
  <left-out error="-0.031793" cores="456"/>
  <left-out error="0.0782394" cores="192"/>
  <left-out error="0.130753" cores="528"/>
  <left-out error="0.127765" cores="192"/>
  <left-out error="0.0287785" cores="312"/>
  <left-out error="0.0614303" cores="192"/>
  <left-out error="-0.109751" cores="408"/>
</calibration>
