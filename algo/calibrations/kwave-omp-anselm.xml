<?xml version="1.0" encoding="UTF-8"?>
<calibration version="2" machine="anselm" algorithm="kwave-omp" runs="33" machine-hash="6974d7af9db3eee7" algorithm-hash="475744b2e1db4071">
  <source>manual-anselm-omp.csv</source>
  <parameter name="physics_cost" of="algorithm" value="1.41208" factor="1.21389" prior="1" prior-factor="2"/>
  <parameter name="odd_radix_cost" of="algorithm" value="0.804395" factor="1.57463" prior="0.5" prior-factor="2" correlations="0.1457"/>
  <parameter name="fft_efficiency" of="algorithm" value="0.738118" factor="1.48499" prior="0.3" prior-factor="2" correlations="0.3046 0.8395"/>
  <parameter name="fft_passes" of="algorithm" value="0.899495" factor="1.17883" prior="1.5" prior-factor="1.5" correlations="0.7638 0.3580 0.4124"/>
  <parameter name="barrier_time" of="algorithm" value="1.27359e-06 s" factor="1.86791" prior="2e-06 s" prior-factor="2" correlations="-0.1029 -0.0286 -0.0524 -0.3664"/>
  <parameter name="prime_stages" of="algorithm" value="50" factor="1.5" prior="50" prior-factor="1.5" correlations="0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="odd_x_cost" of="algorithm" value="1" factor="2" prior="1" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="net_bandwidth" of="machine" value="3600000000 B/s" factor="1.5" prior="3600000000 B/s" prior-factor="1.5" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="net_latency" of="machine" value="1.7e-06 s" factor="2" prior="1.7e-06 s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="message_cost" of="machine" value="4e-07 s" factor="3" prior="4e-07 s" prior-factor="3" correlations="-0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000"/>
  <parameter name="memory_efficiency" of="machine" value="0.618955" factor="1.12788" prior="0.8" prior-factor="1.2" correlations="0.6629 -0.2579 -0.3253 0.7082 -0.2665 0.0000 0.0000 0.0000 0.0000 -0.0000"/>
  <parameter name="core_bandwidth" of="machine" value="11000000000 B/s" factor="1.5" prior="11000000000 B/s" prior-factor="1.5" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000"/>
  <parameter name="cache_bandwidth" of="machine" value="39740500000 B/s" factor="1.45552" prior="22000000000 B/s" prior-factor="1.5" correlations="-0.0604 -0.0126 -0.0422 0.2791 0.0431 0.0000 0.0000 0.0000 0.0000 -0.0000 0.2228 0.0000"/>
  <parameter name="storage_bandwidth" of="machine" value="6000000000 B/s" factor="2" prior="6000000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="storage_node_bandwidth" of="machine" value="600000000 B/s" factor="2" prior="600000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="storage_stripe_bandwidth" of="machine" value="600000000 B/s" factor="2" prior="600000000 B/s" prior-factor="2" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 -0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <range name="cores" low="16" high="16"/>
  <range name="algorithm.nx" low="64" high="512"/>
  <range name="algorithm.ny" low="64" high="512"/>
  <range name="algorithm.nz" low="64" high="512"/>
  <range name="algorithm.nonlinear" low="1" high="1"/>
  <range name="algorithm.absorbing" low="1" high="1"/>
  <range name="algorithm.heterogeneous" low="1" high="1"/>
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
  <left-out error="-0.0106013" cores="16"/>
  <left-out error="-0.0571557" cores="16"/>
  <left-out error="-0.0147222" cores="16"/>
  <left-out error="-0.0206384" cores="16"/>
  <left-out error="0.00433409" cores="16"/>
  <left-out error="0.0500881" cores="16"/>
  <left-out error="0.0118045" cores="16"/>
  <left-out error="0.0408614" cores="16"/>
  <left-out error="-0.0431003" cores="16"/>
  <left-out error="0.0505662" cores="16"/>
  <left-out error="0.0425531" cores="16"/>
  <left-out error="-0.00673353" cores="16"/>
  <left-out error="0.0245468" cores="16"/>
  <left-out error="0.033868" cores="16"/>
  <left-out error="-0.0110619" cores="16"/>
  <left-out error="-0.0212207" cores="16"/>
  <left-out error="0.0270656" cores="16"/>
  <left-out error="0.017788" cores="16"/>
  <left-out error="0.0073912" cores="16"/>
  <left-out error="0.0147405" cores="16"/>
  <left-out error="-0.0274931" cores="16"/>
  <left-out error="0.00404212" cores="16"/>
  <left-out error="0.00180139" cores="16"/>
  <left-out error="0.0137221" cores="16"/>
  <left-out error="-0.0110658" cores="16"/>
  <left-out error="0.00511335" cores="16"/>
  <left-out error="-0.0176445" cores="16"/>
  <left-out error="-0.00709392" cores="16"/>
  <left-out error="-0.0124509" cores="16"/>
  <left-out error="-0.0260344" cores="16"/>
  <left-out error="-0.00937213" cores="16"/>
  <left-out error="-0.00476506" cores="16"/>
  <left-out error="-0.0105095" cores="16"/>
  <fitted error="0.00179289" compute="0.220458" memory="0.779542"/>
  <fitted error="-0.0479836" compute="0.204291" memory="0.795709"/>
  <fitted error="-0.00804555" compute="0.220977" memory="0.779023"/>
  <fitted error="-0.0148482" compute="0.195829" memory="0.804171"/>
  <fitted error="0.00342018" compute="0.213859" memory="0.786141"/>
  <fitted error="0.0378851" compute="0.192386" memory="0.807614"/>
  <fitted error="0.00295905" compute="0.198614" memory="0.801386"/>
  <fitted error="0.0341695" compute="0.213219" memory="0.786781"/>
  <fitted error="-0.0377309" compute="0.178085" memory="0.821915"/>
  <fitted error="0.0467362" compute="0.202537" memory="0.797463"/>
  <fitted error="0.0398422" compute="0.198056" memory="0.801944"/>
  <fitted error="-0.00601686" compute="0.174665" memory="0.825335"/>
  <fitted error="0.0220948" compute="0.208915" memory="0.791085"/>
  <fitted error="0.031396" compute="0.20185" memory="0.79815"/>
  <fitted error="-0.00925694" compute="0.189064" memory="0.810936"/>
  <fitted error="-0.0196634" compute="0.191715" memory="0.808285"/>
  <fitted error="0.0254372" compute="0.206648" memory="0.793352"/>
  <fitted error="0.0157312" compute="0.217872" memory="0.782128"/>
  <fitted error="0.00625245" compute="0.214673" memory="0.785327"/>
  <fitted error="0.0120427" compute="0.180097" memory="0.819903"/>
  <fitted error="-0.0276556" compute="0.217005" memory="0.782995"/>
  <fitted error="0.00270174" compute="0.227703" memory="0.772297"/>
  <fitted error="0.000767152" compute="0.220314" memory="0.779686"/>
  <fitted error="0.0122031" compute="0.205071" memory="0.794929"/>
  <fitted error="-0.010942" compute="0.214881" memory="0.785119"/>
  <fitted error="0.00411534" compute="0.184761" memory="0.815239"/>
  <fitted error="-0.0177053" compute="0.233702" memory="0.766298"/>
  <fitted error="-0.00718691" compute="0.227266" memory="0.772734"/>
  <fitted error="-0.0124381" compute="0.224" memory="0.776"/>
  <fitted error="-0.0245775" compute="0.234068" memory="0.765932"/>
  <fitted error="-0.00955178" compute="0.23899" memory="0.76101"/>
  <fitted error="-0.00451893" compute="0.206956" memory="0.793044"/>
  <fitted error="-0.00755206" compute="0.189906" memory="0.810094"/>
</calibration>
