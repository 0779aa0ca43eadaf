<?xml version="1.0" encoding="UTF-8"?>
<calibration version="2" machine="salomon" algorithm="kwave-omp" runs="57" machine-hash="033a8f0362b00bd7" algorithm-hash="475744b2e1db4071">
  <source>salomon-omp.csv</source>
  <source>manual-salomon-omp.csv</source>
  <parameter name="physics_cost" of="algorithm" value="4.17928" factor="1.18779" prior="1" prior-factor="2"/>
  <parameter name="odd_radix_cost" of="algorithm" value="0.997736" factor="1.58794" prior="0.5" prior-factor="2" correlations="0.3463"/>
  <parameter name="fft_efficiency" of="algorithm" value="0.362318" factor="1.36235" prior="0.3" prior-factor="2" correlations="-0.0720 0.5869"/>
  <parameter name="fft_passes" of="algorithm" value="1.22244" factor="1.1837" prior="1.5" prior-factor="1.5" correlations="0.4418 0.0115 0.2531"/>
  <parameter name="barrier_time" of="algorithm" value="1.87468e-06 s" factor="1.84701" prior="2e-06 s" prior-factor="2" correlations="0.0226 0.0684 -0.0965 -0.3172"/>
  <parameter name="prime_stages" of="algorithm" value="51.7359" factor="1.32972" prior="50" prior-factor="1.5" correlations="-0.0435 0.4820 0.8936 0.2435 -0.0806"/>
  <parameter name="odd_x_cost" of="algorithm" value="1.32158" factor="1.57823" prior="1" prior-factor="2" correlations="-0.0242 0.1008 0.1643 0.0339 -0.0182 -0.2053"/>
  <parameter name="net_bandwidth" of="machine" value="6000000000 B/s" factor="2" prior="6000000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="net_latency" of="machine" value="1.5e-06 s" factor="2" prior="1.5e-06 s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="message_cost" of="machine" value="3e-07 s" factor="3" prior="3e-07 s" prior-factor="3" correlations="-0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000"/>
  <parameter name="memory_efficiency" of="machine" value="0.778572" factor="1.16657" prior="0.8" prior-factor="1.2" correlations="0.7901 0.0737 -0.2077 0.7716 -0.1390 -0.1691 -0.0449 0.0000 0.0000 -0.0000"/>
  <parameter name="core_bandwidth" of="machine" value="13000000000 B/s" factor="1.5" prior="13000000000 B/s" prior-factor="1.5" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000"/>
  <parameter name="cache_bandwidth" of="machine" value="35556200000 B/s" factor="1.40974" prior="25000000000 B/s" prior-factor="1.5" correlations="-0.1256 -0.2938 -0.0252 0.2221 0.0904 -0.0179 -0.0035 0.0000 0.0000 -0.0000 0.0321 0.0000"/>
  <parameter name="storage_bandwidth" of="machine" value="30000000000 B/s" factor="2" prior="30000000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="storage_node_bandwidth" of="machine" value="600000000 B/s" factor="2" prior="600000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="storage_stripe_bandwidth" of="machine" value="600000000 B/s" factor="2" prior="600000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <range name="cores" low="16" high="24"/>
  <range name="algorithm.nx" low="40" high="719"/>
  <range name="algorithm.ny" low="40" high="719"/>
  <range name="algorithm.nz" low="40" high="719"/>
  <range name="algorithm.nonlinear" low="0" high="1"/>
  <range name="algorithm.absorbing" low="0" high="1"/>
  <range name="algorithm.heterogeneous" low="0" high="1"/>
  <range name="algorithm.source_steps" low="0" high="0"/>
  <range name="algorithm.sensor_points" low="0" high="0"/>
  <range name="algorithm.axisymmetric" low="0" high="0"/>
  <range name="algorithm.fft_library" low="1" high="1"/>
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
  <left-out error="0.0456991" cores="16"/>
  <left-out error="0.0240238" cores="24"/>
  <left-out error="-0.0191104" cores="16"/>
  <left-out error="-0.059756" cores="24"/>
  <left-out error="0.163066" cores="16"/>
  <left-out error="0.087939" cores="24"/>
  <left-out error="0.0612265" cores="16"/>
  <left-out error="0.0280477" cores="24"/>
  <left-out error="0.0783621" cores="24"/>
  <left-out error="-0.0558377" cores="16"/>
  <left-out error="0.058829" cores="24"/>
  <left-out error="0.0180472" cores="24"/>
  <left-out error="-0.000858683" cores="24"/>
  <left-out error="-0.0661041" cores="24"/>
  <left-out error="-0.157283" cores="24"/>
  <left-out error="0.562426" cores="24"/>
  <left-out error="0.0762718" cores="24"/>
  <left-out error="-0.013616" cores="16"/>
  <left-out error="-0.00933425" cores="19"/>
  <left-out error="-0.0143188" cores="20"/>
  <left-out error="0.0191858" cores="24"/>
  <left-out error="-0.0290356" cores="20"/>
  <left-out error="0.0805528" cores="24"/>
  <left-out error="0.0542308" cores="24"/>
  <left-out error="-0.0240907" cores="24"/>
  <left-out error="-0.00199876" cores="24"/>
  <left-out error="-0.0718338" cores="24"/>
  <left-out error="0.0407713" cores="24"/>
  <left-out error="-0.161697" cores="24"/>
  <left-out error="0.224165" cores="24"/>
  <left-out error="-0.175323" cores="24"/>
  <left-out error="0.0099448" cores="24"/>
  <left-out error="-0.181321" cores="24"/>
  <left-out error="-0.00688999" cores="24"/>
  <left-out error="0.0484961" cores="24"/>
  <left-out error="-0.129907" cores="24"/>
  <left-out error="-0.025155" cores="24"/>
  <left-out error="-0.0339494" cores="24"/>
  <left-out error="0.126796" cores="24"/>
  <left-out error="0.402368" cores="24"/>
  <left-out error="0.110914" cores="24"/>
  <left-out error="0.0777535" cores="24"/>
  <left-out error="0.0145896" cores="24"/>
  <left-out error="0.314054" cores="24"/>
  <left-out error="0.171546" cores="24"/>
  <left-out error="0.137404" cores="24"/>
  <left-out error="0.26608" cores="24"/>
  <left-out error="0.0436106" cores="24"/>
  <left-out error="0.0241639" cores="24"/>
  <left-out error="-0.0449409" cores="24"/>
  <left-out error="0.0712343" cores="24"/>
  <left-out error="-0.0742661" cores="24"/>
  <left-out error="-0.114907" cores="24"/>
  <left-out error="0.0174855" cores="24"/>
  <left-out error="-0.0116943" cores="24"/>
  <left-out error="-0.100246" cores="24"/>
  <left-out error="-0.124869" cores="24"/>
  <fitted error="0.0228629" compute="0.308734" memory="0.691266"/>
  <fitted error="0.00465257" compute="0.250375" memory="0.749625"/>
  <fitted error="-0.0352052" compute="0.306381" memory="0.693619"/>
  <fitted error="-0.0660761" compute="0.227892" memory="0.772108"/>
  <fitted error="0.137892" compute="0.318097" memory="0.681903"/>
  <fitted error="0.0682838" compute="0.238595" memory="0.761405"/>
  <fitted error="0.0351443" compute="0.319472" memory="0.680528"/>
  <fitted error="0.00743348" compute="0.240008" memory="0.759992"/>
  <fitted error="0.0550655" compute="0.701923" memory="0.298077"/>
  <fitted error="-0.0647562" compute="0.325059" memory="0.674941"/>
  <fitted error="0.0494005" compute="0.24344" memory="0.75656"/>
  <fitted error="0.00765444" compute="0.70052" memory="0.29948"/>
  <fitted error="-0.0173448" compute="0.705072" memory="0.294928"/>
  <fitted error="-0.0606239" compute="0.706591" memory="0.293409"/>
  <fitted error="-0.122379" compute="0.641513" memory="0.358487"/>
  <fitted error="0.537421" compute="0.570949" memory="0.429051"/>
  <fitted error="0.0202011" compute="0.643343" memory="0.356657"/>
  <fitted error="-0.0237032" compute="0.388428" memory="0.611572"/>
  <fitted error="-0.016838" compute="0.336889" memory="0.663111"/>
  <fitted error="-0.0218364" compute="0.336937" memory="0.663063"/>
  <fitted error="0.0136315" compute="0.297506" memory="0.702494"/>
  <fitted error="-0.0434557" compute="0.327847" memory="0.672153"/>
  <fitted error="0.0678946" compute="0.289004" memory="0.710996"/>
  <fitted error="0.0350481" compute="0.711817" memory="0.288183"/>
  <fitted error="-0.0220966" compute="0.208805" memory="0.791195"/>
  <fitted error="-0.00228152" compute="0.189027" memory="0.810973"/>
  <fitted error="-0.0707161" compute="0.205398" memory="0.794602"/>
  <fitted error="0.0387845" compute="0.173118" memory="0.826882"/>
  <fitted error="-0.155523" compute="0.191709" memory="0.808291"/>
  <fitted error="0.217413" compute="0.167311" memory="0.832689"/>
  <fitted error="-0.165045" compute="0.181509" memory="0.818491"/>
  <fitted error="0.000400398" compute="0.189519" memory="0.810481"/>
  <fitted error="-0.167252" compute="0.150864" memory="0.849136"/>
  <fitted error="-0.0214464" compute="0.167545" memory="0.832455"/>
  <fitted error="0.0432155" compute="0.159507" memory="0.840493"/>
  <fitted error="-0.136439" compute="0.133655" memory="0.866345"/>
  <fitted error="-0.0263768" compute="0.16586" memory="0.83414"/>
  <fitted error="-0.0549902" compute="0.155921" memory="0.844079"/>
  <fitted error="0.118738" compute="0.142461" memory="0.857539"/>
  <fitted error="0.374902" compute="0.143346" memory="0.856654"/>
  <fitted error="0.103044" compute="0.156993" memory="0.843007"/>
  <fitted error="0.0407306" compute="0.166568" memory="0.833432"/>
  <fitted error="0.0116789" compute="0.163014" memory="0.836986"/>
  <fitted error="0.288629" compute="0.129543" memory="0.870457"/>
  <fitted error="0.161794" compute="0.164392" memory="0.835608"/>
  <fitted error="0.0917404" compute="0.173907" memory="0.826093"/>
  <fitted error="0.256481" compute="0.166547" memory="0.833453"/>
  <fitted error="0.0147659" compute="0.151522" memory="0.848478"/>
  <fitted error="0.021075" compute="0.160596" memory="0.839404"/>
  <fitted error="-0.0601562" compute="0.131833" memory="0.868167"/>
  <fitted error="0.0621618" compute="0.178089" memory="0.821911"/>
  <fitted error="-0.0987672" compute="0.171564" memory="0.828436"/>
  <fitted error="-0.110137" compute="0.168275" memory="0.831725"/>
  <fitted error="-0.0168342" compute="0.177545" memory="0.822455"/>
  <fitted error="-0.0140332" compute="0.182092" memory="0.817908"/>
  <fitted error="-0.118636" compute="0.151343" memory="0.848657"/>
  <fitted error="-0.112083" compute="0.135112" memory="0.864888"/>
</calibration>
