<?xml version="1.0" encoding="UTF-8"?>
<calibration version="1" machine="duo" algorithm="amdahl" runs="7">
  <source>runs.csv</source>
  <parameter name="setup" of="algorithm" value="1.99998 s" factor="1.00642" prior="1 s" prior-factor="3"/>
  <range name="cores" low="1" high="8"/>
  <range name="threads" low="1" high="1"/>
  <range name="algorithm.work" low="2000000000" high="8000000000"/>
  <range name="machine.wire" low="1000000000" high="1000000000"/>
  <left-out error="5.60265e-06" cores="1"/>
  <left-out error="9.33777e-06" cores="2"/>
  <left-out error="1.86756e-05" cores="8"/>
  <left-out error="7.29243e-06" cores="1"/>
  <left-out error="1.45849e-05" cores="4"/>
  <left-out error="2.12859e-05" cores="2"/>
  <left-out error="2.55432e-05" cores="4"/>
</calibration>
