<?xml version="1.0" encoding="UTF-8"?>
<calibration version="2" machine="anselm" algorithm="kwave-cuda" runs="36" machine-hash="6974d7af9db3eee7" algorithm-hash="8b6d3eb2f3935c00">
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
  <fitted error="-0.00730886" compute="0.258488" memory="0.741512"/>
  <fitted error="-0.00730886" compute="0.258488" memory="0.741512"/>
  <fitted error="0.0421606" compute="0.00758649" memory="0.992414"/>
  <fitted error="0.0421606" compute="0.00758649" memory="0.992414"/>
  <fitted error="0.0416645" compute="0.0226218" memory="0.977378"/>
  <fitted error="0.0416645" compute="0.0226218" memory="0.977378"/>
  <fitted error="-0.03882" compute="0.0263652" memory="0.973635"/>
  <fitted error="-0.03882" compute="0.0263652" memory="0.973635"/>
  <fitted error="-0.0417245" compute="0.0018963" memory="0.998104"/>
  <fitted error="0.252372" compute="0.00137688" memory="0.998623"/>
  <fitted error="0.0380179" compute="0.00693522" memory="0.993065"/>
  <fitted error="0.0405787" compute="0.00693522" memory="0.993065"/>
  <fitted error="0.00552569" compute="0.000541972" memory="0.999458"/>
  <fitted error="-0.152561" compute="0.00196261" memory="0.998037"/>
  <fitted error="-0.151683" compute="0.00196261" memory="0.998037"/>
  <fitted error="-0.00808988" compute="0.211914" memory="0.788086"/>
  <fitted error="-0.0181225" compute="0.119885" memory="0.880115"/>
  <fitted error="0.014643" compute="0.100608" memory="0.899392"/>
  <fitted error="0.0161038" compute="0.0637647" memory="0.936235"/>
  <fitted error="-0.0466473" compute="0.053191" memory="0.946809"/>
  <fitted error="0.0299782" compute="0.0329323" memory="0.967068"/>
  <fitted error="0.00350964" compute="0.0253284" memory="0.974672"/>
  <fitted error="-0.0230517" compute="0.014931" memory="0.985069"/>
  <fitted error="0.0177161" compute="0.0168507" memory="0.983149"/>
  <fitted error="0.0173344" compute="0.0107565" memory="0.989244"/>
  <fitted error="-0.0278529" compute="0.00912069" memory="0.990879"/>
  <fitted error="0.019002" compute="0.00849692" memory="0.991503"/>
  <fitted error="-0.0457307" compute="0.0064436" memory="0.993556"/>
  <fitted error="0.0193181" compute="0.00499056" memory="0.995009"/>
  <fitted error="0.0311543" compute="0.00460758" memory="0.995392"/>
  <fitted error="-0.0280299" compute="0.00357459" memory="0.996425"/>
  <fitted error="-0.0386386" compute="0.00300265" memory="0.996997"/>
  <fitted error="-0.00958231" compute="0.00231285" memory="0.997687"/>
  <fitted error="0.185937" compute="0.00211369" memory="0.997886"/>
  <fitted error="0.0117156" compute="0.00214493" memory="0.997855"/>
  <fitted error="-0.0211852" compute="0.00172585" memory="0.998274"/>
</calibration>
