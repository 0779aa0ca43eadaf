<?xml version="1.0" encoding="UTF-8"?>
<calibration version="2" machine="salomon" algorithm="kwave-mpi" runs="33" machine-hash="033a8f0362b00bd7" algorithm-hash="0aa9aafaa43ab070">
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
  <range name="nodes" low="2" high="25"/>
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
  <range name="machine.slowdown.compute" low="1" high="1"/>
  <range name="machine.slowdown.memory" low="1" high="1"/>
  <range name="machine.slowdown.bandwidth" low="1" high="1"/>
  <range name="machine.slowdown.latency" low="1" high="1"/>
  <range name="machine.slowdown.storage" low="1" high="1"/>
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
  <fitted error="0.076652" compute="0.0372582" memory="0.0473487" bandwidth="0.2708" latency="0.410968"/>
  <fitted error="-0.125732" compute="0.00753053" memory="0.00836336" bandwidth="0.100779" latency="0.456878"/>
  <fitted error="0.12237" compute="0.0780074" memory="0.0403208" bandwidth="0.416515" latency="0.209723"/>
  <fitted error="0.546397" compute="0.0102126" memory="0.00526591" bandwidth="0.0623898" latency="0.282574"/>
  <fitted error="-0.0767241" compute="0.108013" memory="0.0988912" bandwidth="0.647727" latency="0.0987504"/>
  <fitted error="0.00685036" compute="0.0303444" memory="0.0257302" bandwidth="0.514387" latency="0.244735"/>
  <fitted error="-0.00507063" compute="0.0361406" memory="0.0361575" bandwidth="0.343379" latency="0.320485"/>
  <fitted error="0.0533127" compute="0.0312013" memory="0.0312159" bandwidth="0.29645" latency="0.276685"/>
  <fitted error="0.0302366" compute="0.0398421" memory="0.0385232" bandwidth="0.421678" latency="0.219221"/>
  <fitted error="-0.107916" compute="0.0327067" memory="0.0395472" bandwidth="0.469959" latency="0.230551"/>
  <fitted error="-0.128479" compute="0.0522697" memory="0.0554963" bandwidth="0.653743" latency="0.11963"/>
  <fitted error="0.00560358" compute="0.173858" memory="0.0225945" bandwidth="0.242925" latency="0.259696"/>
  <fitted error="-0.0424622" compute="0.315839" memory="0.0414175" bandwidth="0.517647" latency="0.0617667"/>
  <fitted error="0.024557" compute="0.253802" memory="0.0331787" bandwidth="0.438558" latency="0.117191"/>
  <fitted error="0.0351731" compute="0.340275" memory="0.0449483" bandwidth="0.49113" latency="0.0586027"/>
  <fitted error="0.352466" compute="0.142201" memory="0.0192561" bandwidth="0.405474" latency="0.170423"/>
  <fitted error="-0.0441462" compute="0.0581291" memory="0.0604442" bandwidth="0.570123" latency="0.134345"/>
  <fitted error="0.0216791" compute="0.0264621" memory="0.0274422" bandwidth="0.300517" latency="0.283074"/>
  <fitted error="0.0650501" compute="0.0668657" memory="0.0754889" bandwidth="0.757756" latency="0.0476641"/>
  <fitted error="-0.0238949" compute="0.0322353" memory="0.0316679" bandwidth="0.541074" latency="0.174441"/>
  <fitted error="0.0222841" compute="0.444418" memory="0.0696147" bandwidth="0.434758" latency="0.023451"/>
  <fitted error="-0.0525321" compute="0.229593" memory="0.0215605" bandwidth="0.427543" latency="2.97409e-05"/>
  <fitted error="-0.0069223" compute="0.118622" memory="0.161576" bandwidth="0.676361" latency="0.0198153"/>
  <fitted error="-0.45017" compute="0.0407435" memory="0.0224988" bandwidth="0.530999" latency="2.26743e-05"/>
  <fitted error="0.11929" compute="0.0515192" memory="0.131234" bandwidth="0.740551" latency="0.0349841"/>
  <fitted error="-0.0312698" compute="0.0216317" memory="0.0300754" bandwidth="0.57557" latency="3.63517e-05"/>
  <fitted error="0.0331493" compute="0.337037" memory="0.10765" bandwidth="0.509894" latency="0.020988"/>
  <fitted error="0.0841494" compute="0.166934" memory="0.0239003" bandwidth="0.510813" latency="2.2164e-05"/>
  <fitted error="0.0794245" compute="0.124196" memory="0.0961015" bandwidth="0.700427" latency="0.0369054"/>
  <fitted error="-0.00363814" compute="0.0843114" memory="0.0441821" bandwidth="0.624836" latency="0.0987318"/>
  <fitted error="0.0526978" compute="0.0678787" memory="0.182693" bandwidth="0.724871" latency="0.011718"/>
  <fitted error="-0.116547" compute="0.0465093" memory="0.0810742" bandwidth="0.736304" latency="1.59551e-05"/>
</calibration>
