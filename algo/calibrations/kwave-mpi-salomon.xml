<?xml version="1.0" encoding="UTF-8"?>
<calibration version="1" machine="salomon" algorithm="kwave-mpi" runs="33">
  <source>salomon-mpi.csv</source>
  <parameter name="physics_cost" of="algorithm" value="1" factor="2" prior="1" prior-factor="2"/>
  <parameter name="odd_radix_cost" of="algorithm" value="0.840645" factor="1.89471" prior="0.5" prior-factor="2" correlations="-0.0000"/>
  <parameter name="fft_efficiency" of="algorithm" value="0.168953" factor="1.25624" prior="0.2" prior-factor="1.3" correlations="-0.0000 0.1052"/>
  <parameter name="exchange_efficiency" of="algorithm" value="0.193674" factor="1.84452" prior="0.2" prior-factor="3" correlations="-0.0000 0.0305 -0.0095"/>
  <parameter name="match_time" of="algorithm" value="4.26768e-08 s" factor="1.20518" prior="5e-08 s" prior-factor="3" correlations="-0.0000 0.1142 -0.0520 0.0757"/>
  <parameter name="fft_passes" of="algorithm" value="1.76219" factor="1.48968" prior="1.5" prior-factor="1.5" correlations="-0.0000 0.0064 0.0050 0.0006 0.0974"/>
  <parameter name="prime_stages" of="algorithm" value="64.7147" factor="1.34977" prior="50" prior-factor="1.5" correlations="-0.0000 -0.1056 0.4704 -0.0060 -0.1037 0.0123"/>
  <parameter name="odd_x_cost" of="algorithm" value="0.772884" factor="1.60196" prior="1" prior-factor="2" correlations="-0.0000 0.0499 0.3166 -0.1280 0.0310 0.0058 -0.4010"/>
  <parameter name="net_bandwidth" of="machine" value="5231750000 B/s" factor="1.58048" prior="6000000000 B/s" prior-factor="2" correlations="-0.0000 0.0172 -0.0360 -0.9901 -0.0135 0.0367 -0.0069 0.1252"/>
  <parameter name="net_latency" of="machine" value="1.50695e-06 s" factor="1.99994" prior="1.5e-06 s" prior-factor="2" correlations="-0.0000 0.0001 -0.0001 -0.0006 0.0018 -0.0001 0.0001 0.0004 0.0006"/>
  <parameter name="message_cost" of="machine" value="7.38739e-07 s" factor="1.20127" prior="3e-07 s" prior-factor="3" correlations="-0.0000 -0.1147 0.0339 -0.1129 -0.6938 -0.0325 0.0979 -0.0191 0.1050 -0.0071"/>
  <parameter name="memory_efficiency" of="machine" value="0.741085" factor="1.19711" prior="0.8" prior-factor="1.2" correlations="-0.0000 -0.0052 -0.0043 0.0007 -0.0882 0.0296 -0.0081 -0.0022 -0.0308 0.0000 0.0186"/>
  <parameter name="core_bandwidth" of="machine" value="13000000000 B/s" factor="1.5" prior="13000000000 B/s" prior-factor="1.5" correlations="-0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000 0.0000"/>
  <parameter name="cache_bandwidth" of="machine" value="27739800000 B/s" factor="1.49462" prior="25000000000 B/s" prior-factor="1.5" correlations="-0.0000 0.0078 -0.0020 -0.0049 0.0079 -0.0121 -0.0015 -0.0026 -0.0051 0.0003 0.0505 0.0149 0.0000"/>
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
  <range name="machine.collectives" low="0" high="0"/>
  <left-out error="0.0853081" cores="48"/>
  <left-out error="-0.131523" cores="192"/>
  <left-out error="0.135857" cores="192"/>
  <left-out error="0.627213" cores="408"/>
  <left-out error="-0.083407" cores="48"/>
  <left-out error="-0.00665871" cores="192"/>
  <left-out error="-0.0122858" cores="120"/>
  <left-out error="0.0596232" cores="192"/>
  <left-out error="0.0488077" cores="216"/>
  <left-out error="-0.129066" cores="192"/>
  <left-out error="-0.140444" cores="192"/>
  <left-out error="-0.0301395" cores="192"/>
  <left-out error="0.0372359" cores="192"/>
  <left-out error="-0.0452925" cores="192"/>
  <left-out error="0.0252088" cores="264"/>
  <left-out error="0.0288883" cores="192"/>
  <left-out error="0.367809" cores="480"/>
  <left-out error="-0.0370699" cores="192"/>
  <left-out error="0.0325956" cores="216"/>
  <left-out error="0.0551973" cores="192"/>
  <left-out error="-0.0267247" cores="408"/>
  <left-out error="0.0205537" cores="192"/>
  <left-out error="-0.0736515" cores="480"/>
  <left-out error="0.0105446" cores="192"/>
  <left-out error="-0.464705" cores="600"/>
  <left-out error="0.15949" cores="192"/>
  <left-out error="-0.028861" cores="456"/>
  <left-out error="0.108822" cores="192"/>
  <left-out error="0.131488" cores="528"/>
  <left-out error="0.152596" cores="192"/>
  <left-out error="0.0398642" cores="312"/>
  <left-out error="0.0787652" cores="192"/>
  <left-out error="-0.124329" cores="408"/>
</calibration>
