<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="spvmorph" tests="1" failures="0" errors="0" skipped="0" time="0">
  <testsuite name="mycc" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="mycc" name="no new bugs"></testcase>
  </testsuite>
</testsuites>
