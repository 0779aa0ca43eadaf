<?xml version="1.0" encoding="UTF-8"?>
<calibration version="2" machine="dgx-h100" algorithm="transformer" runs="48" machine-hash="cdd5717c23b1acf3" algorithm-hash="3f0f7cc55521288d">
  <source>mosaic-h100.csv</source>
  <parameter name="matmul_efficiency" of="algorithm" value="0.840241" factor="1.03272" prior="0.86" prior-factor="1.04"/>
  <parameter name="flash_efficiency" of="algorithm" value="0.224715" factor="1.09153" prior="0.33" prior-factor="1.4" correlations="0.1082"/>
  <parameter name="flash_speedup" of="algorithm" value="2" factor="1.5" prior="2" prior-factor="1.5" correlations="0.0000 0.0000"/>
  <parameter name="softmax_flop" of="algorithm" value="36.7662" factor="1.95381" prior="32" prior-factor="2" correlations="-0.0030 0.9664 0.0000"/>
  <parameter name="score_traffic" of="algorithm" value="15 B" factor="1.12" prior="15 B" prior-factor="1.12" correlations="0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="activation_passes" of="algorithm" value="1.64334" factor="1.21264" prior="1" prior-factor="1.4" correlations="0.4053 -0.0346 0.0000 0.0067 0.0000"/>
  <parameter name="logit_traffic" of="algorithm" value="52.1112 B" factor="1.44038" prior="30 B" prior-factor="1.8" correlations="-0.3081 0.0296 0.0000 0.0034 0.0000 -0.5353"/>
  <parameter name="gradient_traffic" of="algorithm" value="5 B" factor="1.6" prior="5 B" prior-factor="1.6" correlations="0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="shard_traffic" of="algorithm" value="35.4052 B" factor="1.14887" prior="35 B" prior-factor="1.8" correlations="0.1002 -0.0541 0.0000 0.0017 0.0000 0.5029 0.2912 0.0000"/>
  <parameter name="optimizer_traffic" of="algorithm" value="46.34 B" factor="1.46076" prior="45 B" prior-factor="1.5" correlations="0.0469 0.0276 0.0000 -0.0024 0.0000 -0.0322 0.0598 0.0000 -0.1403"/>
  <parameter name="host_time" of="algorithm" value="0.000914597 s" factor="1.47674" prior="0.0007 s" prior-factor="1.5" correlations="-0.0375 0.0160 0.0000 -0.0005 0.0000 -0.0700 -0.0708 0.0000 -0.1551 -0.0010"/>
  <parameter name="peer_time" of="algorithm" value="2e-05 s" factor="2.5" prior="2e-05 s" prior-factor="2.5" correlations="-0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000 -0.0000"/>
  <parameter name="host_exposed" of="algorithm" value="0.247724" factor="1.9399" prior="0.1" prior-factor="2.5" correlations="-0.1433 0.0260 0.0000 0.0098 0.0000 -0.2459 -0.1706 0.0000 -0.4296 -0.0256 -0.2437 -0.0000"/>
  <parameter name="step_time" of="algorithm" value="0.0102429 s" factor="2.35756" prior="0.01 s" prior-factor="3" correlations="-0.2016 -0.0358 0.0000 0.0094 0.0000 -0.0537 -0.1070 0.0000 -0.0753 -0.0580 -0.0331 -0.0000 -0.2036"/>
  <parameter name="gpu_spread" of="algorithm" value="0.0496664" factor="1.22516" prior="0.015" prior-factor="1.8" correlations="0.5610 0.1841 0.0000 -0.0118 0.0000 -0.3102 0.1587 0.0000 -0.2553 0.1417 0.0292 -0.0000 0.1409 -0.1734"/>
  <parameter name="memory_efficiency" of="machine" value="0.739637" factor="1.09389" prior="0.78" prior-factor="1.1" correlations="-0.0667 -0.0033 0.0000 0.0006 0.0000 0.3999 0.2249 0.0000 0.5985 0.0375 0.0243 -0.0000 0.0576 0.0188 0.0211"/>
  <parameter name="nvlink_efficiency" of="machine" value="0.788975" factor="1.07999" prior="0.79" prior-factor="1.08" correlations="-0.0037 -0.0016 0.0000 0.0001 0.0000 0.0029 -0.0024 0.0000 0.0004 0.0047 0.0016 -0.0000 0.0049 -0.0030 -0.0076 -0.0014"/>
  <parameter name="net_efficiency" of="machine" value="0.906724" factor="1.1495" prior="0.9" prior-factor="1.15" correlations="0.0188 0.0068 0.0000 -0.0006 0.0000 -0.0095 -0.0033 0.0000 0.0001 -0.0089 0.0040 -0.0000 0.0152 0.0319 0.0356 0.0044 0.0007"/>
  <range name="cores" low="8" high="512"/>
  <range name="nodes" low="1" high="64"/>
  <range name="algorithm.layers" low="24" high="80"/>
  <range name="algorithm.hidden" low="1536" high="8192"/>
  <range name="algorithm.head_dim" low="128" high="128"/>
  <range name="algorithm.experts" low="0" high="0"/>
  <range name="algorithm.seq" low="512" high="65536"/>
  <range name="algorithm.precision" low="0" high="0"/>
  <range name="algorithm.micro_batch" low="1" high="96"/>
  <range name="algorithm.zero" low="2" high="3"/>
  <range name="algorithm.recompute" low="0" high="1"/>
  <range name="algorithm.sequence_parallel" low="0" high="0"/>
  <range name="algorithm.launch_time" low="5e-06" high="5e-06"/>
  <range name="machine.slowdown.compute" low="1" high="1"/>
  <range name="machine.slowdown.memory" low="1" high="1"/>
  <range name="machine.slowdown.bandwidth" low="1" high="1"/>
  <range name="machine.slowdown.latency" low="1" high="1"/>
  <range name="machine.slowdown.storage" low="1" high="1"/>
  <range name="machine.gpus" low="8" high="8"/>
  <range name="machine.tensor_flops" low="989000000000000" high="989000000000000"/>
  <range name="machine.fp8_flops" low="1.979e+15" high="1.979e+15"/>
  <range name="machine.tf32_flops" low="494500000000000" high="494500000000000"/>
  <range name="machine.float_flops" low="67000000000000" high="67000000000000"/>
  <range name="machine.double_flops" low="33500000000000" high="33500000000000"/>
  <range name="machine.gpu_bandwidth" low="3350000000000" high="3350000000000"/>
  <range name="machine.nvlink" low="450000000000" high="450000000000"/>
  <range name="machine.nvlink_latency" low="8e-07" high="8e-07"/>
  <range name="machine.pcie_bandwidth" low="52000000000" high="52000000000"/>
  <range name="machine.nics" low="8" high="8"/>
  <range name="machine.network" low="400000000000" high="400000000000"/>
  <range name="machine.net_latency" low="4e-06" high="4e-06"/>
  <range name="machine.collective_launch" low="5e-06" high="5e-06"/>
  <range name="machine.switch_reduces" low="1" high="1"/>
  <range name="machine.ll_efficiency" low="1" high="1"/>
  <range name="machine.host_cores" low="112" high="112"/>
  <range name="machine.host_memory" low="2199023255552" high="2199023255552"/>
  <range name="machine.storage_bandwidth" low="100000000000" high="100000000000"/>
  <range name="machine.collectives" low="0" high="0"/>
  <left-out error="0.0277714" cores="512"/>
  <left-out error="0.00677377" cores="256"/>
  <left-out error="-0.0117727" cores="128"/>
  <left-out error="-0.0209938" cores="512"/>
  <left-out error="-0.0168761" cores="256"/>
  <left-out error="-0.0272117" cores="128"/>
  <left-out error="0.0876383" cores="512"/>
  <left-out error="0.0510614" cores="256"/>
  <left-out error="0.0261625" cores="128"/>
  <left-out error="0.0441924" cores="512"/>
  <left-out error="-0.0248274" cores="256"/>
  <left-out error="-0.0524631" cores="128"/>
  <left-out error="0.0224069" cores="64"/>
  <left-out error="-0.0231833" cores="32"/>
  <left-out error="-0.0167868" cores="8"/>
  <left-out error="-0.0139816" cores="8"/>
  <left-out error="-0.000498234" cores="8"/>
  <left-out error="-0.0149141" cores="64"/>
  <left-out error="-0.0107182" cores="32"/>
  <left-out error="0.00680501" cores="16"/>
  <left-out error="-0.00805729" cores="8"/>
  <left-out error="0.0128122" cores="8"/>
  <left-out error="-0.0399924" cores="8"/>
  <left-out error="-0.0302731" cores="8"/>
  <left-out error="-0.00624125" cores="8"/>
  <left-out error="-0.0147452" cores="8"/>
  <left-out error="0.0433388" cores="8"/>
  <left-out error="0.0134149" cores="8"/>
  <left-out error="-0.0322358" cores="8"/>
  <left-out error="0.0255587" cores="8"/>
  <left-out error="0.0307976" cores="8"/>
  <left-out error="0.00889729" cores="8"/>
  <left-out error="0.0062604" cores="8"/>
  <left-out error="0.0131439" cores="64"/>
  <left-out error="0.00580613" cores="32"/>
  <left-out error="-0.00314802" cores="16"/>
  <left-out error="-0.00870171" cores="8"/>
  <left-out error="-0.0324701" cores="8"/>
  <left-out error="0.020474" cores="8"/>
  <left-out error="0.0326279" cores="8"/>
  <left-out error="0.0189736" cores="8"/>
  <left-out error="0.0234799" cores="8"/>
  <left-out error="0.0372232" cores="8"/>
  <left-out error="-0.0167309" cores="32"/>
  <left-out error="-0.00955605" cores="16"/>
  <left-out error="0.0944329" cores="8"/>
  <left-out error="-0.0227078" cores="8"/>
  <left-out error="-0.0291129" cores="8"/>
  <fitted error="0.0218485" compute="0.843705" memory="0.155068" bandwidth="0.00084224" latency="2.4065e-05"/>
  <fitted error="0.0023238" compute="0.843693" memory="0.155187" bandwidth="0.000847779" latency="1.19427e-05"/>
  <fitted error="-0.0105077" compute="0.843494" memory="0.155438" bandwidth="0.000852022" latency="5.83053e-06"/>
  <fitted error="-0.0167183" compute="0.833459" memory="0.164069" bandwidth="0.000936602" latency="5.69352e-05"/>
  <fitted error="-0.0152595" compute="0.833671" memory="0.164115" bandwidth="0.000943006" latency="2.82626e-05"/>
  <fitted error="-0.0241828" compute="0.833685" memory="0.164223" bandwidth="0.000947957" latency="1.38014e-05"/>
  <fitted error="0.0827132" compute="0.751245" memory="0.235175" bandwidth="0.00383577" latency="0.000327454"/>
  <fitted error="0.0473664" compute="0.752515" memory="0.235377" bandwidth="0.00386667" latency="0.000162745"/>
  <fitted error="0.0222232" compute="0.752905" memory="0.235688" bandwidth="0.00388798" latency="7.94932e-05"/>
  <fitted error="0.0363116" compute="0.69194" memory="0.28058" bandwidth="0.0149692" latency="0.000643868"/>
  <fitted error="-0.0190278" compute="0.693693" memory="0.280001" bandwidth="0.0136677" latency="0.000320218"/>
  <fitted error="-0.0448284" compute="0.694849" memory="0.280187" bandwidth="0.0137563" latency="0.000156563"/>
  <fitted error="0.0184603" compute="0.844196" memory="0.155253" bandwidth="0.000854464" latency="2.75037e-06"/>
  <fitted error="-0.0139039" compute="0.703991" memory="0.294672" bandwidth="0.00276505" latency="3.87589e-06"/>
  <fitted error="-0.0143924" compute="0.937649" memory="0.062139"/>
  <fitted error="-0.0131763" compute="0.912348" memory="0.0874383"/>
  <fitted error="-0.000892183" compute="0.855525" memory="0.144065"/>
  <fitted error="-0.0118857" compute="0.642463" memory="0.342088" bandwidth="0.00719715" latency="4.92872e-05"/>
  <fitted error="-0.00787551" compute="0.639932" memory="0.344839" bandwidth="0.00712783" latency="2.1257e-05"/>
  <fitted error="0.00427036" compute="0.634534" memory="0.350421" bandwidth="0.0069187" latency="7.10705e-06"/>
  <fitted error="-0.0050556" compute="0.623591" memory="0.364316"/>
  <fitted error="0.00918849" compute="0.829781" memory="0.169737"/>
  <fitted error="-0.0334458" compute="0.96511" memory="0.0347379"/>
  <fitted error="-0.0263922" compute="0.940406" memory="0.0593342"/>
  <fitted error="-0.00616273" compute="0.872923" memory="0.126524"/>
  <fitted error="-0.0135162" compute="0.84336" memory="0.155958"/>
  <fitted error="0.0399511" compute="0.743803" memory="0.246832"/>
  <fitted error="0.00860326" compute="0.810253" memory="0.18892"/>
  <fitted error="-0.0251815" compute="0.960329" memory="0.0392397"/>
  <fitted error="0.0202092" compute="0.925425" memory="0.0735609"/>
  <fitted error="0.026775" compute="0.877344" memory="0.120989"/>
  <fitted error="0.00677419" compute="0.813945" memory="0.182822"/>
  <fitted error="0.00584865" compute="0.760103" memory="0.236238"/>
  <fitted error="0.0106651" compute="0.715652" memory="0.271772" bandwidth="0.0018257" latency="4.66315e-05"/>
  <fitted error="0.00487774" compute="0.715557" memory="0.272004" bandwidth="0.00181566" latency="2.01955e-05"/>
  <fitted error="-0.00383679" compute="0.715055" memory="0.27252" bandwidth="0.00177683" latency="6.80749e-06"/>
  <fitted error="-0.00699034" compute="0.704918" memory="0.278727"/>
  <fitted error="-0.0144624" compute="0.677691" memory="0.315229"/>
  <fitted error="0.0168041" compute="0.670982" memory="0.324"/>
  <fitted error="0.0262205" compute="0.918947" memory="0.0783649"/>
  <fitted error="0.0150908" compute="0.868638" memory="0.128336"/>
  <fitted error="0.0200863" compute="0.801483" memory="0.193944"/>
  <fitted error="0.0331238" compute="0.733317" memory="0.26054"/>
  <fitted error="-0.0141229" compute="0.673363" memory="0.311604" bandwidth="0.00153946" latency="2.48701e-05"/>
  <fitted error="-0.0112588" compute="0.673097" memory="0.311878" bandwidth="0.00150681" latency="8.3847e-06"/>
  <fitted error="0.0916778" compute="0.678039" memory="0.314544"/>
  <fitted error="-0.0175758" compute="0.640814" memory="0.350911"/>
  <fitted error="-0.0217328" compute="0.618775" memory="0.372443"/>
</calibration>
