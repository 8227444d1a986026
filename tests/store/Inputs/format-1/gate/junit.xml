<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="forall-fuzz gate" tests="1" failures="0" errors="0" skipped="0" time="0.0">
    <testcase classname="forall-fuzz.gate" name="cases were transformed and judged"><system-out>4 cases in 0 s, seed 1; 3 were transformed by the candidate and judged on both sides. Executed: interp 3; no GPU was used.</system-out></testcase>
  </testsuite>
</testsuites>
