<?xml version="1.0" encoding="UTF-8"?>
<calibration version="2" machine="anselm" algorithm="kwave-multigpu" runs="30" machine-hash="6974d7af9db3eee7" algorithm-hash="c9da6dadeae0082a">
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
  <range name="nodes" low="1" high="1"/>
  <range name="algorithm.nx" low="40" high="512"/>
  <range name="algorithm.ny" low="40" high="405"/>
  <range name="algorithm.nz" low="40" high="600"/>
  <range name="algorithm.nonlinear" low="0" high="1"/>
  <range name="algorithm.absorbing" low="0" high="1"/>
  <range name="algorithm.heterogeneous" low="0" high="1"/>
  <range name="algorithm.source_steps" low="0" high="0"/>
  <range name="algorithm.sensor_points" low="0" high="0"/>
  <range name="algorithm.axisymmetric" low="0" high="0"/>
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
  <fitted error="-0.00457676" compute="0.261651" memory="0.738349"/>
  <fitted error="0.0508733" compute="0.0077254" memory="0.992275"/>
  <fitted error="0.0488926" compute="0.0230018" memory="0.976998"/>
  <fitted error="-0.0315405" compute="0.0268095" memory="0.973191"/>
  <fitted error="-0.0403689" compute="0.00191687" memory="0.998083"/>
  <fitted error="0.253733" compute="0.00139182" memory="0.998608"/>
  <fitted error="0.0451331" compute="0.00705093" memory="0.992949"/>
  <fitted error="0.00689579" compute="0.000547858" memory="0.999452"/>
  <fitted error="-0.144207" compute="0.00199783" memory="0.998002"/>
  <fitted error="-0.0110726" compute="0.213285" memory="0.786715"/>
  <fitted error="-0.0203806" compute="0.120748" memory="0.879252"/>
  <fitted error="0.0145261" compute="0.10155" memory="0.89845"/>
  <fitted error="0.0143048" compute="0.0642533" memory="0.935747"/>
  <fitted error="-0.0462826" compute="0.0537146" memory="0.946285"/>
  <fitted error="0.0284316" compute="0.033193" memory="0.966807"/>
  <fitted error="0.00346193" compute="0.0255672" memory="0.974433"/>
  <fitted error="-0.0204633" compute="0.0151115" memory="0.984888"/>
  <fitted error="0.0162833" compute="0.016986" memory="0.983014"/>
  <fitted error="0.0191519" compute="0.0108782" memory="0.989122"/>
  <fitted error="-0.0264448" compute="0.00922009" memory="0.99078"/>
  <fitted error="0.0176375" compute="0.00856575" memory="0.991434"/>
  <fitted error="-0.043133" compute="0.00652158" memory="0.993478"/>
  <fitted error="0.0211327" compute="0.00504701" memory="0.994953"/>
  <fitted error="0.0314825" compute="0.00465277" memory="0.995347"/>
  <fitted error="-0.0275699" compute="0.00361012" memory="0.99639"/>
  <fitted error="-0.0365814" compute="0.00303734" memory="0.996963"/>
  <fitted error="-0.00647735" compute="0.00234203" memory="0.997658"/>
  <fitted error="0.188647" compute="0.00213951" memory="0.99786"/>
  <fitted error="0.0103939" compute="0.0021624" memory="0.997838"/>
  <fitted error="-0.0183945" compute="0.00174708" memory="0.998253"/>
</calibration>
