<?xml version="1.0" encoding="UTF-8"?>
<calibration version="2" machine="dgx-a100" algorithm="transformer" runs="228" machine-hash="b867e0d33c4d7ed2" algorithm-hash="3f0f7cc55521288d">
  <source>selene.csv</source>
  <source>vtrain-many-nodes.csv</source>
  <source>mosaic-a100-40gb.csv</source>
  <source>mosaic-a100-80gb.csv</source>
  <parameter name="matmul_efficiency" of="algorithm" value="0.865468" factor="1.02084" prior="0.86" prior-factor="1.04"/>
  <parameter name="flash_efficiency" of="algorithm" value="0.344879" factor="1.03694" prior="0.33" prior-factor="1.4" correlations="0.0604"/>
  <parameter name="flash_speedup" of="algorithm" value="2" factor="1.5" prior="2" prior-factor="1.5" correlations="0.0000 0.0000"/>
  <parameter name="softmax_flop" of="algorithm" value="15.2947" factor="1.53331" prior="32" prior-factor="2" correlations="-0.0876 0.8884 0.0000"/>
  <parameter name="score_traffic" of="algorithm" value="14.6657 B" factor="1.07983" prior="15 B" prior-factor="1.12" correlations="-0.0100 -0.0567 0.0000 0.0186"/>
  <parameter name="activation_passes" of="algorithm" value="1.3677" factor="1.11902" prior="1" prior-factor="1.4" correlations="0.3635 0.0885 0.0000 0.0575 0.2013"/>
  <parameter name="logit_traffic" of="algorithm" value="32.5019 B" factor="1.16175" prior="30 B" prior-factor="1.8" correlations="-0.0414 -0.0837 0.0000 -0.1454 0.3901 -0.2058"/>
  <parameter name="gradient_traffic" of="algorithm" value="4.17386 B" factor="1.47076" prior="5 B" prior-factor="1.6" correlations="0.2187 -0.0667 0.0000 -0.0209 0.0549 0.2526 -0.0101"/>
  <parameter name="shard_traffic" of="algorithm" value="64.5641 B" factor="1.1125" prior="35 B" prior-factor="1.8" correlations="0.3040 0.0735 0.0000 0.0658 0.4580 0.0158 0.3326 0.2013"/>
  <parameter name="optimizer_traffic" of="algorithm" value="37.4045 B" factor="1.43424" prior="45 B" prior-factor="1.5" correlations="0.0615 0.0348 0.0000 0.0093 -0.0997 0.1126 0.0906 0.0172 0.0056"/>
  <parameter name="host_time" of="algorithm" value="0.000694555 s" factor="1.48537" prior="0.0007 s" prior-factor="1.5" correlations="-0.0249 0.0017 0.0000 -0.0022 -0.0045 -0.0814 0.0037 -0.0585 -0.0288 -0.0140"/>
  <parameter name="peer_time" of="algorithm" value="2e-05 s" factor="2.5" prior="2e-05 s" prior-factor="2.5" correlations="-0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000"/>
  <parameter name="host_exposed" of="algorithm" value="0.0962071" factor="2.21531" prior="0.1" prior-factor="2.5" correlations="-0.0643 0.0033 0.0000 -0.0081 -0.0105 -0.2069 0.0094 -0.1495 -0.0749 -0.0356 -0.1281 -0.0000"/>
  <parameter name="step_time" of="algorithm" value="0.0306325 s" factor="1.49949" prior="0.01 s" prior-factor="3" correlations="-0.1719 -0.0223 0.0000 0.0265 -0.0027 -0.1700 -0.5383 0.0045 -0.1096 -0.1310 -0.0174 -0.0000 -0.0434"/>
  <parameter name="gpu_spread" of="algorithm" value="0.0101686" factor="1.62939" prior="0.015" prior-factor="1.8" correlations="0.6508 0.2026 0.0000 -0.0405 -0.1118 -0.0589 0.0992 -0.1246 0.0874 0.0803 0.0140 -0.0000 0.0357 -0.1160"/>
  <parameter name="memory_efficiency" of="machine" value="0.786563" factor="1.07558" prior="0.78" prior-factor="1.1" correlations="-0.0397 0.0651 0.0000 0.0647 0.7251 0.3487 0.3729 0.0591 0.3418 0.1187 0.0270 -0.0000 0.0705 0.0232 0.0999"/>
  <parameter name="nvlink_efficiency" of="machine" value="0.883384" factor="1.06743" prior="0.75" prior-factor="1.08" correlations="0.0497 0.1013 0.0000 0.0324 0.0148 0.2324 -0.1811 0.0709 -0.2264 0.0087 0.0065 -0.0000 0.0167 -0.0842 0.1140 -0.0634"/>
  <parameter name="net_efficiency" of="machine" value="0.893356" factor="1.07358" prior="0.9" prior-factor="1.15" correlations="0.1534 0.0356 0.0000 0.0064 0.0434 0.2495 -0.1628 0.0208 -0.0934 -0.0280 0.0677 -0.0000 0.1727 -0.0807 0.0165 -0.0453 0.0657"/>
  <range name="cores" low="8" high="512"/>
  <range name="nodes" low="1" high="64"/>
  <range name="algorithm.layers" low="12" high="128"/>
  <range name="algorithm.hidden" low="768" high="25600"/>
  <range name="algorithm.head_dim" low="64" high="160"/>
  <range name="algorithm.experts" low="0" high="0"/>
  <range name="algorithm.seq" low="512" high="65536"/>
  <range name="algorithm.precision" low="0" high="0"/>
  <range name="algorithm.micro_batch" low="1" high="128"/>
  <range name="algorithm.zero" low="0" high="3"/>
  <range name="algorithm.recompute" low="0" high="2"/>
  <range name="algorithm.sequence_parallel" low="0" high="1"/>
  <range name="algorithm.launch_time" low="5e-06" high="5e-06"/>
  <range name="machine.slowdown.compute" low="1" high="1"/>
  <range name="machine.slowdown.memory" low="1" high="1"/>
  <range name="machine.slowdown.bandwidth" low="1" high="1"/>
  <range name="machine.slowdown.latency" low="1" high="1"/>
  <range name="machine.slowdown.storage" low="1" high="1"/>
  <range name="machine.gpus" low="8" high="8"/>
  <range name="machine.tensor_flops" low="312000000000000" high="312000000000000"/>
  <range name="machine.fp8_flops" low="312000000000000" high="312000000000000"/>
  <range name="machine.tf32_flops" low="156000000000000" high="156000000000000"/>
  <range name="machine.float_flops" low="19500000000000" high="19500000000000"/>
  <range name="machine.double_flops" low="9700000000000" high="9700000000000"/>
  <range name="machine.gpu_bandwidth" low="1555000000000" high="2039000000000"/>
  <range name="machine.nvlink" low="300000000000" high="300000000000"/>
  <range name="machine.nvlink_latency" low="8e-07" high="8e-07"/>
  <range name="machine.pcie_bandwidth" low="26000000000" high="26000000000"/>
  <range name="machine.nics" low="4" high="8"/>
  <range name="machine.network" low="100000000000" high="200000000000"/>
  <range name="machine.net_latency" low="4e-06" high="4e-06"/>
  <range name="machine.collective_launch" low="9e-06" high="9e-06"/>
  <range name="machine.switch_reduces" low="0" high="0"/>
  <range name="machine.ll_efficiency" low="1" high="1"/>
  <range name="machine.host_cores" low="128" high="128"/>
  <range name="machine.host_memory" low="2199023255552" high="2199023255552"/>
  <range name="machine.storage_bandwidth" low="100000000000" high="100000000000"/>
  <range name="machine.collectives" low="0" high="0"/>
  <left-out error="-0.064981" cores="8"/>
  <left-out error="-0.00909558" cores="8"/>
  <left-out error="-0.0190217" cores="64"/>
  <left-out error="0.00713702" cores="64"/>
  <left-out error="-0.0079309" cores="280"/>
  <left-out error="0.0152777" cores="280"/>
  <left-out error="-0.0229082" cores="512"/>
  <left-out error="-0.0210046" cores="512"/>
  <left-out error="-0.0211116" cores="64"/>
  <left-out error="-0.00754256" cores="64"/>
  <left-out error="0.0240516" cores="64"/>
  <left-out error="-0.00699734" cores="64"/>
  <left-out error="0.024649" cores="64"/>
  <left-out error="0.0343028" cores="64"/>
  <left-out error="0.0522218" cores="64"/>
  <left-out error="0.0343282" cores="64"/>
  <left-out error="0.0531788" cores="64"/>
  <left-out error="0.0496625" cores="64"/>
  <left-out error="0.0482601" cores="64"/>
  <left-out error="-0.0227075" cores="64"/>
  <left-out error="-0.0266614" cores="64"/>
  <left-out error="0.271294" cores="64"/>
  <left-out error="-0.046849" cores="64"/>
  <left-out error="0.616611" cores="64"/>
  <left-out error="-0.0816851" cores="64"/>
  <left-out error="-0.0836828" cores="64"/>
  <left-out error="-0.0779757" cores="64"/>
  <left-out error="-0.0438021" cores="64"/>
  <left-out error="0.358702" cores="64"/>
  <left-out error="0.167262" cores="64"/>
  <left-out error="0.121419" cores="64"/>
  <left-out error="0.0188061" cores="64"/>
  <left-out error="-0.114308" cores="64"/>
  <left-out error="-0.119603" cores="64"/>
  <left-out error="0.444052" cores="512"/>
  <left-out error="0.0419272" cores="512"/>
  <left-out error="0.474269" cores="512"/>
  <left-out error="0.160428" cores="512"/>
  <left-out error="0.0846528" cores="512"/>
  <left-out error="0.166188" cores="512"/>
  <left-out error="0.217587" cores="512"/>
  <left-out error="0.214785" cores="512"/>
  <left-out error="0.0194303" cores="512"/>
  <left-out error="0.480058" cores="512"/>
  <left-out error="0.156855" cores="512"/>
  <left-out error="0.173196" cores="512"/>
  <left-out error="-0.0142792" cores="512"/>
  <left-out error="-0.0226306" cores="512"/>
  <left-out error="-0.000932015" cores="512"/>
  <left-out error="0.0389119" cores="512"/>
  <left-out error="0.012706" cores="512"/>
  <left-out error="0.00815094" cores="512"/>
  <left-out error="-0.00712072" cores="512"/>
  <left-out error="-0.00464888" cores="512"/>
  <left-out error="0.0022134" cores="512"/>
  <left-out error="-0.0174732" cores="512"/>
  <left-out error="0.00504538" cores="512"/>
  <left-out error="-0.0162761" cores="512"/>
  <left-out error="-0.0237042" cores="512"/>
  <left-out error="0.00703875" cores="512"/>
  <left-out error="-0.0304999" cores="512"/>
  <left-out error="0.015901" cores="512"/>
  <left-out error="-0.0248728" cores="512"/>
  <left-out error="0.151079" cores="512"/>
  <left-out error="-0.0197571" cores="512"/>
  <left-out error="-0.0324377" cores="512"/>
  <left-out error="-0.00921251" cores="512"/>
  <left-out error="0.0105644" cores="512"/>
  <left-out error="0.166594" cores="512"/>
  <left-out error="0.0452068" cores="512"/>
  <left-out error="-0.0301144" cores="512"/>
  <left-out error="-0.00242436" cores="512"/>
  <left-out error="-0.0352748" cores="512"/>
  <left-out error="0.271602" cores="512"/>
  <left-out error="-0.0347304" cores="512"/>
  <left-out error="-0.0163478" cores="512"/>
  <left-out error="-0.048237" cores="512"/>
  <left-out error="-0.0529535" cores="512"/>
  <left-out error="0.224875" cores="512"/>
  <left-out error="-0.0329427" cores="512"/>
  <left-out error="-0.0474563" cores="512"/>
  <left-out error="0.0129049" cores="512"/>
  <left-out error="-0.0205932" cores="512"/>
  <left-out error="-0.027779" cores="512"/>
  <left-out error="-0.0272542" cores="512"/>
  <left-out error="-0.0347608" cores="512"/>
  <left-out error="-0.0290078" cores="512"/>
  <left-out error="-0.0298932" cores="512"/>
  <left-out error="-0.00514147" cores="512"/>
  <left-out error="-0.00201466" cores="512"/>
  <left-out error="0.00443142" cores="512"/>
  <left-out error="-0.0359289" cores="512"/>
  <left-out error="0.0110776" cores="512"/>
  <left-out error="-0.0239918" cores="512"/>
  <left-out error="-0.0182102" cores="512"/>
  <left-out error="0.0136705" cores="512"/>
  <left-out error="-0.0266198" cores="512"/>
  <left-out error="-0.0152001" cores="512"/>
  <left-out error="-0.0204233" cores="512"/>
  <left-out error="-0.0245814" cores="512"/>
  <left-out error="-0.0203998" cores="512"/>
  <left-out error="-0.0189" cores="512"/>
  <left-out error="-0.0224472" cores="128"/>
  <left-out error="0.156482" cores="64"/>
  <left-out error="-0.0396373" cores="128"/>
  <left-out error="-0.0898397" cores="32"/>
  <left-out error="0.0554971" cores="8"/>
  <left-out error="0.0430306" cores="8"/>
  <left-out error="0.0170966" cores="128"/>
  <left-out error="0.0163143" cores="64"/>
  <left-out error="0.000877982" cores="32"/>
  <left-out error="-0.0182695" cores="16"/>
  <left-out error="0.0712257" cores="8"/>
  <left-out error="0.0711136" cores="8"/>
  <left-out error="0.0686492" cores="8"/>
  <left-out error="-0.00843706" cores="8"/>
  <left-out error="0.0116786" cores="8"/>
  <left-out error="0.0106308" cores="8"/>
  <left-out error="0.0312942" cores="128"/>
  <left-out error="0.0213564" cores="64"/>
  <left-out error="0.00800255" cores="32"/>
  <left-out error="0.0275552" cores="16"/>
  <left-out error="0.00750204" cores="8"/>
  <left-out error="0.00644418" cores="8"/>
  <left-out error="0.0198595" cores="8"/>
  <left-out error="-0.0227549" cores="8"/>
  <left-out error="-0.00233274" cores="8"/>
  <left-out error="-0.0170136" cores="8"/>
  <left-out error="-0.0450375" cores="8"/>
  <left-out error="0.0167961" cores="128"/>
  <left-out error="-0.00311232" cores="64"/>
  <left-out error="-0.0203362" cores="32"/>
  <left-out error="-0.0371093" cores="16"/>
  <left-out error="-0.0349119" cores="8"/>
  <left-out error="-0.0408065" cores="8"/>
  <left-out error="-0.0644259" cores="8"/>
  <left-out error="-0.0151245" cores="8"/>
  <left-out error="0.0215738" cores="8"/>
  <left-out error="0.0232978" cores="8"/>
  <left-out error="0.0155263" cores="8"/>
  <left-out error="0.0276262" cores="128"/>
  <left-out error="0.0106104" cores="64"/>
  <left-out error="0.213514" cores="32"/>
  <left-out error="-0.0200846" cores="16"/>
  <left-out error="0.0100628" cores="8"/>
  <left-out error="-0.00327577" cores="8"/>
  <left-out error="-0.00458711" cores="8"/>
  <left-out error="-0.0264208" cores="8"/>
  <left-out error="0.0195213" cores="8"/>
  <left-out error="0.0344995" cores="8"/>
  <left-out error="0.0310201" cores="8"/>
  <left-out error="0.0312429" cores="128"/>
  <left-out error="0.01943" cores="64"/>
  <left-out error="0.0113203" cores="32"/>
  <left-out error="0.0147928" cores="16"/>
  <left-out error="0.0294535" cores="8"/>
  <left-out error="0.0128499" cores="8"/>
  <left-out error="0.0134336" cores="8"/>
  <left-out error="0.00578957" cores="8"/>
  <left-out error="-0.0161588" cores="8"/>
  <left-out error="-0.0295407" cores="8"/>
  <left-out error="-0.0317025" cores="8"/>
  <left-out error="0.0143415" cores="128"/>
  <left-out error="0.00149385" cores="64"/>
  <left-out error="-0.0179591" cores="32"/>
  <left-out error="-0.0469301" cores="16"/>
  <left-out error="-0.0249177" cores="8"/>
  <left-out error="-0.0287648" cores="8"/>
  <left-out error="-0.0286843" cores="8"/>
  <left-out error="0.0690085" cores="8"/>
  <left-out error="0.0242305" cores="8"/>
  <left-out error="-0.0328346" cores="8"/>
  <left-out error="-0.0338207" cores="8"/>
  <left-out error="0.00294209" cores="128"/>
  <left-out error="-0.00587277" cores="64"/>
  <left-out error="-0.019456" cores="32"/>
  <left-out error="-0.0466765" cores="16"/>
  <left-out error="-0.0339206" cores="8"/>
  <left-out error="-0.0206737" cores="8"/>
  <left-out error="-0.0250701" cores="8"/>
  <left-out error="0.0218064" cores="64"/>
  <left-out error="-0.100568" cores="32"/>
  <left-out error="-0.0630844" cores="8"/>
  <left-out error="-0.0558338" cores="8"/>
  <left-out error="-0.0560452" cores="8"/>
  <left-out error="-0.0571553" cores="8"/>
  <left-out error="-0.130943" cores="8"/>
  <left-out error="-0.0640603" cores="8"/>
  <left-out error="-0.0167809" cores="8"/>
  <left-out error="-0.0308175" cores="8"/>
  <left-out error="-0.0348821" cores="8"/>
  <left-out error="-0.0445422" cores="8"/>
  <left-out error="-0.0196378" cores="8"/>
  <left-out error="0.00440839" cores="8"/>
  <left-out error="-0.0486157" cores="8"/>
  <left-out error="-0.0389621" cores="8"/>
  <left-out error="0.0487338" cores="8"/>
  <left-out error="0.0491946" cores="8"/>
  <left-out error="0.0589642" cores="8"/>
  <left-out error="0.0441743" cores="8"/>
  <left-out error="0.0443671" cores="8"/>
  <left-out error="0.0137379" cores="8"/>
  <left-out error="0.0442221" cores="8"/>
  <left-out error="-0.0333799" cores="8"/>
  <left-out error="0.0407348" cores="8"/>
  <left-out error="0.054578" cores="8"/>
  <left-out error="0.0551157" cores="8"/>
  <left-out error="0.0534842" cores="8"/>
  <left-out error="0.0487794" cores="8"/>
  <left-out error="0.229781" cores="8"/>
  <left-out error="0.289782" cores="8"/>
  <left-out error="0.00683163" cores="8"/>
  <left-out error="0.0118948" cores="8"/>
  <left-out error="-0.00681709" cores="8"/>
  <left-out error="-0.0171306" cores="8"/>
  <left-out error="-0.00874951" cores="8"/>
  <left-out error="0.023684" cores="8"/>
  <left-out error="0.0452768" cores="8"/>
  <left-out error="0.0431678" cores="8"/>
  <left-out error="-0.0250172" cores="8"/>
  <left-out error="-0.0150473" cores="8"/>
  <left-out error="-0.00234775" cores="8"/>
  <left-out error="-0.0038411" cores="8"/>
  <left-out error="0.0164288" cores="8"/>
  <left-out error="0.0259773" cores="8"/>
  <left-out error="0.0207614" cores="8"/>
  <left-out error="0.0295312" cores="8"/>
  <left-out error="0.0304286" cores="8"/>
  <fitted error="-0.0555795" compute="0.513226" memory="0.44891"/>
  <fitted error="-0.00708366" compute="0.534747" memory="0.410911"/>
  <fitted error="-0.0177101" compute="0.689416" memory="0.28205" bandwidth="0.00604495" latency="3.37706e-05"/>
  <fitted error="0.00693232" compute="0.716352" memory="0.263956" bandwidth="0.00816939" latency="4.56389e-05"/>
  <fitted error="-0.00746921" compute="0.779869" memory="0.200775" bandwidth="0.0165881" latency="5.57954e-05"/>
  <fitted error="0.0148854" compute="0.796419" memory="0.176275" bandwidth="0.0219942" latency="7.39791e-05"/>
  <fitted error="-0.0206808" compute="0.819529" memory="0.171509" bandwidth="0.00387828" latency="2.00894e-05"/>
  <fitted error="-0.0183915" compute="0.835706" memory="0.151325" bandwidth="0.00513396" latency="2.65938e-05"/>
  <fitted error="-0.0183459" compute="0.55058" memory="0.397754" bandwidth="0.0430955" latency="1.17163e-05"/>
  <fitted error="-0.0069189" compute="0.551789" memory="0.396983" bandwidth="0.0427305" latency="1.16171e-05"/>
  <fitted error="0.0240718" compute="0.522774" memory="0.423321" bandwidth="0.0396998" latency="1.09672e-05"/>
  <fitted error="-0.00676323" compute="0.554147" memory="0.395479" bandwidth="0.0420188" latency="1.14236e-05"/>
  <fitted error="0.0235343" compute="0.522912" memory="0.425833" bandwidth="0.0400583" latency="1.10663e-05"/>
  <fitted error="0.0319084" compute="0.522507" memory="0.418431" bandwidth="0.0390015" latency="1.07743e-05"/>
  <fitted error="0.0493806" compute="0.5259" memory="0.420628" bandwidth="0.0379578" latency="1.0486e-05"/>
  <fitted error="0.0303567" compute="0.471508" memory="0.480984" bandwidth="0.0342126" latency="9.76643e-06"/>
  <fitted error="0.0502386" compute="0.471416" memory="0.483841" bandwidth="0.0344692" latency="9.83967e-06"/>
  <fitted error="0.0467673" compute="0.471688" memory="0.475396" bandwidth="0.0337108" latency="9.62319e-06"/>
  <fitted error="0.0454358" compute="0.472033" memory="0.464697" bandwidth="0.0327501" latency="9.34894e-06"/>
  <fitted error="-0.0212919" compute="0.574459" memory="0.395645" bandwidth="0.0229905" latency="7.47028e-06"/>
  <fitted error="-0.0234873" compute="0.574994" memory="0.393151" bandwidth="0.0243685" latency="1.1039e-05"/>
  <fitted error="0.26812" compute="0.477466" memory="0.471077" bandwidth="0.0312987" latency="8.9346e-06"/>
  <fitted error="-0.04216" compute="0.575655" memory="0.398061" bandwidth="0.0204113" latency="5.19868e-06"/>
  <fitted error="0.614515" compute="0.394198" memory="0.57077" bandwidth="0.0261471" latency="7.99715e-06"/>
  <fitted error="-0.0743723" compute="0.394421" memory="0.567713" bandwidth="0.0259796" latency="7.94593e-06"/>
  <fitted error="-0.077992" compute="0.39486" memory="0.561714" bandwidth="0.025651" latency="7.84543e-06"/>
  <fitted error="-0.0715461" compute="0.395705" memory="0.55016" bandwidth="0.0250181" latency="7.65187e-06"/>
  <fitted error="-0.0381545" compute="0.397276" memory="0.528683" bandwidth="0.0238417" latency="7.29205e-06"/>
  <fitted error="0.353672" compute="0.40964" memory="0.54147" bandwidth="0.0223167" latency="6.82563e-06"/>
  <fitted error="0.14626" compute="0.247209" memory="0.351808" bandwidth="0.388867" latency="0.000480897"/>
  <fitted error="0.101548" compute="0.239221" memory="0.365879" bandwidth="0.375207" latency="0.000905952"/>
  <fitted error="0.0113731" compute="0.225662" memory="0.389762" bandwidth="0.352021" latency="0.00162742"/>
  <fitted error="-0.0631505" compute="0.208665" memory="0.239217" bandwidth="0.368235" latency="0.00275037"/>
  <fitted error="-0.0535373" compute="0.219086" memory="0.225614" bandwidth="0.432301" latency="0.00492924"/>
  <fitted error="0.443345" compute="0.753522" memory="0.214843" bandwidth="0.0240991" latency="1.1034e-05"/>
  <fitted error="0.0413942" compute="0.689166" memory="0.261431" bandwidth="0.0361002" latency="1.34727e-05"/>
  <fitted error="0.47369" compute="0.759291" memory="0.209798" bandwidth="0.0236724" latency="1.70627e-05"/>
  <fitted error="0.15992" compute="0.694094" memory="0.261086" bandwidth="0.0351146" latency="1.12401e-05"/>
  <fitted error="0.0840956" compute="0.697111" memory="0.261096" bandwidth="0.0339784" latency="9.9462e-06"/>
  <fitted error="0.165549" compute="0.703426" memory="0.260493" bandwidth="0.0228915" latency="1.67417e-05"/>
  <fitted error="0.216376" compute="0.758418" memory="0.212624" bandwidth="0.0233212" latency="8.51189e-06"/>
  <fitted error="0.214188" compute="0.707718" memory="0.260062" bandwidth="0.0226236" latency="1.26207e-05"/>
  <fitted error="0.0193509" compute="0.711623" memory="0.254723" bandwidth="0.0209514" latency="2.79444e-05"/>
  <fitted error="0.479545" compute="0.76268" memory="0.207631" bandwidth="0.0242795" latency="1.25631e-05"/>
  <fitted error="0.156059" compute="0.710023" memory="0.260036" bandwidth="0.0222375" latency="1.04071e-05"/>
  <fitted error="0.172226" compute="0.701001" memory="0.261418" bandwidth="0.0317703" latency="8.37942e-06"/>
  <fitted error="-0.0133449" compute="0.596534" memory="0.335586" bandwidth="0.057984" latency="1.4279e-05"/>
  <fitted error="-0.0217567" compute="0.598694" memory="0.336948" bandwidth="0.0564229" latency="1.34916e-05"/>
  <fitted error="-0.000194364" compute="0.593434" memory="0.333548" bandwidth="0.0593305" latency="1.5447e-05"/>
  <fitted error="0.0381162" compute="0.601908" memory="0.338897" bandwidth="0.0533009" latency="1.23545e-05"/>
  <fitted error="0.0130318" compute="0.591023" memory="0.3319" bandwidth="0.0597179" latency="1.63841e-05"/>
  <fitted error="0.00802393" compute="0.715047" memory="0.254216" bandwidth="0.0214955" latency="2.01935e-05"/>
  <fitted error="-0.00639236" compute="0.587007" memory="0.329072" bandwidth="0.059491" latency="1.79824e-05"/>
  <fitted error="-0.0043282" compute="0.716502" memory="0.254224" bandwidth="0.0218583" latency="1.61195e-05"/>
  <fitted error="0.0025522" compute="0.608096" memory="0.335471" bandwidth="0.0315308" latency="1.71928e-05"/>
  <fitted error="-0.016968" compute="0.712542" memory="0.260326" bandwidth="0.0214404" latency="7.9891e-06"/>
  <fitted error="0.00549129" compute="0.612394" memory="0.338448" bandwidth="0.0314943" latency="1.38064e-05"/>
  <fitted error="-0.0155464" compute="0.614807" memory="0.340162" bandwidth="0.0311377" latency="1.19718e-05"/>
  <fitted error="-0.0222742" compute="0.617624" memory="0.342233" bandwidth="0.0301583" latency="9.943e-06"/>
  <fitted error="0.00707599" compute="0.621007" memory="0.334956" bandwidth="0.0192878" latency="2.51018e-05"/>
  <fitted error="-0.0290245" compute="0.619364" memory="0.343567" bandwidth="0.0291158" latency="8.77629e-06"/>
  <fitted error="0.0155326" compute="0.62517" memory="0.337855" bandwidth="0.0194339" latency="1.83993e-05"/>
  <fitted error="-0.0238935" compute="0.627304" memory="0.339534" bandwidth="0.0193801" latency="1.48737e-05"/>
  <fitted error="0.150225" compute="0.7175" memory="0.254662" bandwidth="0.0223629" latency="1.18087e-05"/>
  <fitted error="-0.018562" compute="0.629451" memory="0.341574" bandwidth="0.0190932" latency="1.11606e-05"/>
  <fitted error="-0.0314419" compute="0.621636" memory="0.345384" bandwidth="0.0271568" latency="7.3723e-06"/>
  <fitted error="-0.00838881" compute="0.789702" memory="0.182552" bandwidth="0.026206" latency="7.6907e-06"/>
  <fitted error="0.0103411" compute="0.631547" memory="0.327655" bandwidth="0.0168602" latency="4.45831e-05"/>
  <fitted error="0.16554" compute="0.764484" memory="0.210752" bandwidth="0.0213231" latency="5.44403e-06"/>
  <fitted error="0.0445559" compute="0.635341" memory="0.330318" bandwidth="0.0173738" latency="3.1667e-05"/>
  <fitted error="-0.0286191" compute="0.630514" memory="0.342891" bandwidth="0.0187455" latency="9.17944e-06"/>
  <fitted error="-0.00193644" compute="0.637027" memory="0.331941" bandwidth="0.0176994" latency="2.49283e-05"/>
  <fitted error="-0.0336782" compute="0.638262" memory="0.33404" bandwidth="0.0181395" latency="1.79262e-05"/>
  <fitted error="0.270792" compute="0.765363" memory="0.206099" bandwidth="0.0252462" latency="7.46492e-06"/>
  <fitted error="-0.0331019" compute="0.631539" memory="0.344678" bandwidth="0.018067" latency="7.02596e-06"/>
  <fitted error="-0.01578" compute="0.715571" memory="0.261466" bandwidth="0.019549" latency="5.08053e-06"/>
  <fitted error="-0.046551" compute="0.638466" memory="0.335487" bandwidth="0.0184559" latency="1.42704e-05"/>
  <fitted error="-0.0512883" compute="0.637991" memory="0.337561" bandwidth="0.0189248" latency="1.04208e-05"/>
  <fitted error="0.224109" compute="0.717246" memory="0.256245" bandwidth="0.0232345" latency="6.97537e-06"/>
  <fitted error="-0.0312176" compute="0.632446" memory="0.347691" bandwidth="0.016512" latency="4.45079e-06"/>
  <fitted error="-0.0455467" compute="0.635721" memory="0.34126" bandwidth="0.0197896" latency="6.12898e-06"/>
  <fitted error="0.012659" compute="0.7763" memory="0.203864" bandwidth="0.0136602" latency="7.43354e-06"/>
  <fitted error="-0.019942" compute="0.780923" memory="0.201172" bandwidth="0.0135674" latency="5.34104e-06"/>
  <fitted error="-0.0257407" compute="0.780811" memory="0.200293" bandwidth="0.012887" latency="1.40105e-05"/>
  <fitted error="-0.0337711" compute="0.784774" memory="0.197578" bandwidth="0.0134253" latency="9.97134e-06"/>
  <fitted error="-0.027618" compute="0.820591" memory="0.161876" bandwidth="0.0144088" latency="8.18992e-06"/>
  <fitted error="-0.0289474" compute="0.783307" memory="0.19989" bandwidth="0.0134171" latency="4.24672e-06"/>
  <fitted error="-0.00457819" compute="0.696924" memory="0.272279" bandwidth="0.0180425" latency="6.75403e-06"/>
  <fitted error="-0.00163396" compute="0.701631" memory="0.271666" bandwidth="0.0178822" latency="4.91644e-06"/>
  <fitted error="0.00527999" compute="0.7049" memory="0.2711" bandwidth="0.0113326" latency="1.23186e-05"/>
  <fitted error="-0.0347941" compute="0.786525" memory="0.196333" bandwidth="0.0138442" latency="7.86796e-06"/>
  <fitted error="0.0112498" compute="0.704165" memory="0.271438" bandwidth="0.0175993" latency="3.9591e-06"/>
  <fitted error="-0.0242907" compute="0.709406" memory="0.270419" bandwidth="0.0114149" latency="8.68625e-06"/>
  <fitted error="-0.0170614" compute="0.711674" memory="0.270165" bandwidth="0.0114118" latency="6.80824e-06"/>
  <fitted error="0.0143476" compute="0.71068" memory="0.265952" bandwidth="0.0110349" latency="2.35421e-05"/>
  <fitted error="-0.025521" compute="0.714867" memory="0.265185" bandwidth="0.0114157" latency="1.64908e-05"/>
  <fitted error="-0.0131245" compute="0.824494" memory="0.158106" bandwidth="0.0151639" latency="5.92641e-06"/>
  <fitted error="-0.0210802" compute="0.713909" memory="0.270072" bandwidth="0.0113285" latency="4.86923e-06"/>
  <fitted error="-0.0224042" compute="0.787872" memory="0.195291" bandwidth="0.0144987" latency="5.6658e-06"/>
  <fitted error="-0.0196662" compute="0.71679" memory="0.264934" bandwidth="0.0116985" latency="1.2851e-05"/>
  <fitted error="-0.0181702" compute="0.718354" memory="0.264932" bandwidth="0.012141" latency="9.10303e-06"/>
  <fitted error="-0.0170161" compute="0.791519" memory="0.206386" bandwidth="0.00122242" latency="4.12095e-06"/>
  <fitted error="0.137774" compute="0.681607" memory="0.31485" bandwidth="0.00207665" latency="3.29292e-06"/>
  <fitted error="-0.0351745" compute="0.830354" memory="0.166689" bandwidth="0.00147688" latency="6.20269e-06"/>
  <fitted error="-0.0808776" compute="0.784129" memory="0.211769" bandwidth="0.00204623" latency="1.76036e-06"/>
  <fitted error="0.0520879" compute="0.814671" memory="0.184954"/>
  <fitted error="0.0407466" compute="0.791175" memory="0.208403"/>
  <fitted error="0.0166459" compute="0.87524" memory="0.1224" bandwidth="0.000778173" latency="5.58122e-06"/>
  <fitted error="0.0167337" compute="0.875105" memory="0.122561" bandwidth="0.000773687" latency="2.61011e-06"/>
  <fitted error="0.000807643" compute="0.869108" memory="0.128261" bandwidth="0.000865997" latency="1.27228e-06"/>
  <fitted error="-0.0171985" compute="0.850459" memory="0.145964" bandwidth="0.00114972"/>
  <fitted error="0.0667317" compute="0.777041" memory="0.222508"/>
  <fitted error="0.0665502" compute="0.769232" memory="0.230302"/>
  <fitted error="0.0633756" compute="0.765119" memory="0.234407"/>
  <fitted error="-0.00804543" compute="0.891734" memory="0.107202"/>
  <fitted error="0.0106449" compute="0.880864" memory="0.118208"/>
  <fitted error="0.0100063" compute="0.861188" memory="0.137731"/>
  <fitted error="0.0303318" compute="0.862936" memory="0.133358" bandwidth="0.000917302" latency="9.23927e-06"/>
  <fitted error="0.0207585" compute="0.862845" memory="0.133492" bandwidth="0.000912057" latency="4.32103e-06"/>
  <fitted error="0.00692228" compute="0.862595" memory="0.133766" bandwidth="0.000899549" latency="1.85593e-06"/>
  <fitted error="0.0251659" compute="0.857615" memory="0.138335" bandwidth="0.000975976"/>
  <fitted error="0.0072192" compute="0.848693" memory="0.150129"/>
  <fitted error="0.0069021" compute="0.841562" memory="0.157204"/>
  <fitted error="0.0199708" compute="0.837739" memory="0.160998"/>
  <fitted error="-0.023272" compute="0.938881" memory="0.0604302"/>
  <fitted error="-0.00383139" compute="0.906513" memory="0.0929465"/>
  <fitted error="-0.014542" compute="0.785126" memory="0.211448"/>
  <fitted error="-0.0378199" compute="0.742242" memory="0.253648"/>
  <fitted error="0.017611" compute="0.737956" memory="0.235053" bandwidth="0.00364273" latency="7.20487e-05"/>
  <fitted error="-0.000853807" compute="0.737897" memory="0.235436" bandwidth="0.00362189" latency="3.36957e-05"/>
  <fitted error="-0.0172411" compute="0.73732" memory="0.236185" bandwidth="0.00357035" latency="1.44651e-05"/>
  <fitted error="-0.0314025" compute="0.715997" memory="0.253353" bandwidth="0.00402046" latency="5.61056e-06"/>
  <fitted error="-0.0297992" compute="0.737974" memory="0.258226"/>
  <fitted error="-0.0345425" compute="0.721938" memory="0.274029"/>
  <fitted error="-0.0572264" compute="0.713161" memory="0.282679"/>
  <fitted error="-0.016821" compute="0.935401" memory="0.063405"/>
  <fitted error="0.0196367" compute="0.875797" memory="0.121794"/>
  <fitted error="0.022057" compute="0.827318" memory="0.169333"/>
  <fitted error="0.0152701" compute="0.785444" memory="0.210395"/>
  <fitted error="0.0273637" compute="0.748442" memory="0.220197" bandwidth="0.0031904" latency="8.53441e-05"/>
  <fitted error="0.0110073" compute="0.748589" memory="0.220423" bandwidth="0.00317304" latency="3.99249e-05"/>
  <fitted error="0.213217" compute="0.748331" memory="0.220862" bandwidth="0.00312926" latency="1.71468e-05"/>
  <fitted error="-0.017649" compute="0.729943" memory="0.232748" bandwidth="0.00368695" latency="6.95869e-06"/>
  <fitted error="0.0106256" compute="0.755842" memory="0.239423"/>
  <fitted error="-0.00186973" compute="0.73775" memory="0.257164"/>
  <fitted error="-0.00260288" compute="0.72766" memory="0.267058"/>
  <fitted error="-0.0268123" compute="0.932249" memory="0.0660842"/>
  <fitted error="0.0168672" compute="0.868382" memory="0.124871"/>
  <fitted error="0.0327414" compute="0.828206" memory="0.16519"/>
  <fitted error="0.030386" compute="0.779537" memory="0.211988"/>
  <fitted error="0.0302018" compute="0.721165" memory="0.238863" bandwidth="0.00284898" latency="0.000110689"/>
  <fitted error="0.0190004" compute="0.721461" memory="0.239038" bandwidth="0.00283406" latency="5.17923e-05"/>
  <fitted error="0.0109961" compute="0.72136" memory="0.239356" bandwidth="0.00279551" latency="2.22479e-05"/>
  <fitted error="0.0143558" compute="0.72084" memory="0.239989" bandwidth="0.00271072" latency="7.43073e-06"/>
  <fitted error="0.0289946" compute="0.743156" memory="0.24697"/>
  <fitted error="0.0128665" compute="0.720057" memory="0.269181"/>
  <fitted error="0.0145128" compute="0.706877" memory="0.281855"/>
  <fitted error="0.00179782" compute="0.926772" memory="0.0700236"/>
  <fitted error="-0.0180799" compute="0.877484" memory="0.117155"/>
  <fitted error="-0.0302326" compute="0.815338" memory="0.176582"/>
  <fitted error="-0.0308697" compute="0.752588" memory="0.236586"/>
  <fitted error="0.0135212" compute="0.680518" memory="0.273168" bandwidth="0.00203512" latency="0.000130233"/>
  <fitted error="0.00194544" compute="0.680938" memory="0.27329" bandwidth="0.00202486" latency="6.0949e-05"/>
  <fitted error="-0.0166025" compute="0.681004" memory="0.273458" bandwidth="0.00199777" latency="2.61872e-05"/>
  <fitted error="-0.0435678" compute="0.680781" memory="0.273776" bandwidth="0.00193791" latency="8.7498e-06"/>
  <fitted error="-0.0233244" compute="0.701948" memory="0.28501"/>
  <fitted error="-0.0256241" compute="0.667968" memory="0.317503"/>
  <fitted error="-0.0253553" compute="0.647897" memory="0.336696"/>
  <fitted error="0.0615295" compute="0.894443" memory="0.0972791"/>
  <fitted error="0.0207074" compute="0.823319" memory="0.158764"/>
  <fitted error="-0.0329627" compute="0.746995" memory="0.231738"/>
  <fitted error="-0.0314648" compute="0.675239" memory="0.303038"/>
  <fitted error="0.00299195" compute="0.583815" memory="0.340989" bandwidth="0.00237293" latency="0.000212907"/>
  <fitted error="-0.00406743" compute="0.584473" memory="0.341177" bandwidth="0.00236217" latency="9.96911e-05"/>
  <fitted error="-0.0161953" compute="0.584706" memory="0.341298" bandwidth="0.00233128" latency="4.28461e-05"/>
  <fitted error="-0.040036" compute="0.584675" memory="0.341448" bandwidth="0.00226206" latency="1.43199e-05"/>
  <fitted error="-0.0299518" compute="0.614949" memory="0.359296"/>
  <fitted error="-0.0165788" compute="0.575551" memory="0.396059"/>
  <fitted error="-0.0194669" compute="0.552665" memory="0.417414"/>
  <fitted error="0.0211347" compute="0.890915" memory="0.108501" bandwidth="0.000686895" latency="1.0892e-06"/>
  <fitted error="-0.0810274" compute="0.739577" memory="0.259025" bandwidth="0.002223" latency="1.53507e-06"/>
  <fitted error="-0.0633426" compute="0.955361" memory="0.0443371"/>
  <fitted error="-0.0552852" compute="0.944323" memory="0.0553911"/>
  <fitted error="-0.0554648" compute="0.926344" memory="0.0732266"/>
  <fitted error="-0.0551468" compute="0.915444" memory="0.0840625"/>
  <fitted error="-0.10731" compute="0.67938" memory="0.315478"/>
  <fitted error="-0.0609231" compute="0.904888" memory="0.0945567"/>
  <fitted error="-0.0186324" compute="0.976079" memory="0.0236861"/>
  <fitted error="-0.0310014" compute="0.961005" memory="0.0386126"/>
  <fitted error="-0.0356329" compute="0.943065" memory="0.0563761"/>
  <fitted error="-0.0419689" compute="0.926056" memory="0.0732178"/>
  <fitted error="-0.0188947" compute="0.913072" memory="0.0860747"/>
  <fitted error="0.00962382" compute="0.817788" memory="0.176312"/>
  <fitted error="-0.0454917" compute="0.899887" memory="0.09913"/>
  <fitted error="-0.0380815" compute="0.973484" memory="0.0258245"/>
  <fitted error="0.0432788" compute="0.947991" memory="0.0504467"/>
  <fitted error="0.0460228" compute="0.917264" memory="0.0802503"/>
  <fitted error="0.0569503" compute="0.874319" memory="0.121033"/>
  <fitted error="0.0436392" compute="0.847131" memory="0.147801"/>
  <fitted error="0.0434441" compute="0.823931" memory="0.170232"/>
  <fitted error="0.0128699" compute="0.787852" memory="0.202654"/>
  <fitted error="0.0434542" compute="0.801316" memory="0.192097"/>
  <fitted error="-0.0327613" compute="0.972101" memory="0.0269528"/>
  <fitted error="0.0348044" compute="0.943221" memory="0.0524762"/>
  <fitted error="0.0506151" compute="0.913949" memory="0.0813249"/>
  <fitted error="0.0520862" compute="0.873621" memory="0.119438"/>
  <fitted error="0.0517021" compute="0.834943" memory="0.155992"/>
  <fitted error="0.047328" compute="0.805123" memory="0.184174"/>
  <fitted error="0.227871" compute="0.78577" memory="0.202464"/>
  <fitted error="0.289571" compute="0.774578" memory="0.213041"/>
  <fitted error="0.00206793" compute="0.969985" memory="0.0282349"/>
  <fitted error="0.00661546" compute="0.945291" memory="0.051465"/>
  <fitted error="-0.0090212" compute="0.907056" memory="0.0874322"/>
  <fitted error="-0.0187958" compute="0.857134" memory="0.134394"/>
  <fitted error="-0.00991611" compute="0.804679" memory="0.183739"/>
  <fitted error="0.0221537" compute="0.760757" memory="0.225056"/>
  <fitted error="0.0437668" compute="0.730451" memory="0.253565"/>
  <fitted error="0.0418212" compute="0.712224" memory="0.270711"/>
  <fitted error="-0.0264883" compute="0.954573" memory="0.040745"/>
  <fitted error="-0.0179413" compute="0.918104" memory="0.0734542"/>
  <fitted error="-0.0050519" compute="0.863191" memory="0.122708"/>
  <fitted error="-0.00582924" compute="0.794189" memory="0.184597"/>
  <fitted error="0.0148904" compute="0.724784" memory="0.246848"/>
  <fitted error="0.023877" compute="0.67452" memory="0.297855"/>
  <fitted error="0.0196106" compute="0.668968" memory="0.296911"/>
  <fitted error="0.0276523" compute="0.631612" memory="0.330416"/>
  <fitted error="0.0285177" compute="0.609584" memory="0.350174"/>
</calibration>
