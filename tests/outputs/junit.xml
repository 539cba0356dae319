<?xml version="1.0"?>
<testsuites name="weft" tests="1" failures="1" errors="0" time="0.008">
 <testsuite name="m.weft" tests="1" failures="1" errors="0" time="0.008">
  <testcase classname="m" name="default" file="m.weft" time="0.008">
   <failure message="expected it to verify" type="violated">violated  deadlock                         m.weft
  variant default; shortest trace, 1 step

  0  init   n = 0
  1  up     n = 1

  no rule is enabled
  up waits until n &lt; 1

2 states, 1 transition, 0.01 s
</failure>
  </testcase>
 </testsuite>
</testsuites>
