<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="spvmorph" tests="3" failures="3" errors="0" skipped="0" time="1.26">
  <testsuite name="mycc" tests="3" failures="3" errors="0" skipped="0">
    <testcase classname="mycc" name="cmd-wrong-result-d416638a: wrong result, with add_dead_block"><failure type="wrong-result" message="wrong result, with add_dead_block">cd findings/cmd-wrong-result-d416638a
MODE=strict LICENCE_KEY=made-up-licence /srv/fuzz/cc variant.spv output.spv &#38;&#38; spirv-dis output.spv

On seed.inputs.json, the compiled module does not compute what its input does: set 0 binding 1, member 0, element 0 is 57, not 63</failure></testcase>
    <testcase classname="mycc" name="cmd-error-fb1f74cf: error: undefined value, with key made-up-licence"><failure type="error" message="error: undefined value, with key made-up-licence">cd findings/cmd-error-fb1f74cf
MODE=strict LICENCE_KEY=made-up-licence /srv/fuzz/cc variant.spv output.spv

error: undefined value, with key made-up-licence
[exit status 1]</failure></testcase>
    <testcase classname="mycc" name="cmd-crash-ffc08861: matrices are not lowered"><failure type="crash" message="matrices are not lowered">cd findings/cmd-crash-ffc08861
MODE=strict LICENCE_KEY=made-up-licence /srv/fuzz/cc variant.spv output.spv

fatal: no strict lowering for matrices
[ended by SIGABRT]</failure></testcase>
  </testsuite>
</testsuites>
