<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="lab4_tiled" tests="5" failures="1" skipped="2" errors="0">
  <testcase classname="lab4_tiled" name="Stone, Ada (stone-ada)"/>
  <testcase classname="lab4_tiled" name="O&#39;Neil, Émile (oneil-emile)"/>
  <testcase classname="lab4_tiled" name="Müller, Zoë (muller-zoe)"><failure message="the result file is wrong for variant 4, seed 186188201">25 of 25 values are wrong; the worst error is 1625680 times its tolerance.&#10;  [0][0] expected 1837115.47, got -0.0191276511 (tolerance 1.3)&#10;  [0][1] expected 2725674, got -0.177180468 (tolerance 1.7)&#10;  [0][2] expected 2008731.06, got 0.0462192611 (tolerance 1.3)&#10;  [0][3] expected 1334574.8, got 0.169533549 (tolerance 0.88)&#10;  [0][4] expected 2059806.65, got -0.00673272976 (tolerance 1.3)&#10;</failure></testcase>
  <testcase classname="lab4_tiled" name="Петров, Иван (petrov-ivan)"><skipped message="nothing was handed in"></skipped></testcase>
  <testcase classname="lab4_tiled" name="Иванова, Мария (ivanova-mariya)"><skipped message="nothing was handed in"></skipped></testcase>
</testsuite>
</testsuites>
