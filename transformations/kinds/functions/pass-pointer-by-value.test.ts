import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { passPointerByValue } from './pass-pointer-by-value.ts';

const message = { parameterId: 21, spareId: [50, 51, 52] };
const shader = (second, work = '') =>
  fixture({
    globals: `
    - %5 = OpTypeFunction %void %int_ptr %int_ptr
    + %5 = OpTypeFunction %void %int %int_ptr`,
    body: `
      %10 = OpLabel
       %8 = OpVariable %int_ptr Function %int_0
       %9 = OpVariable %int_ptr Function %int_0
    - %11 = OpFunctionCall %void %20 %8 ${second}
    + %51 = OpLoad %int %8
    + %11 = OpFunctionCall %void %20 %51 ${second}
            OpReturn`,
    functions: `
      %20 = OpFunction %void None %5
    - %21 = OpFunctionParameter %int_ptr
    + %50 = OpFunctionParameter %int
      %22 = OpFunctionParameter %int_ptr
      %23 = OpLabel
    + %21 = OpVariable %int_ptr Function
    +       OpStore %21 %50
            OpStore %22 %int_1
      %24 = OpLoad %int %21
            ${work}
            OpReturn
            OpFunctionEnd`,
  });

test('callers load, and the callee keeps the value in a variable', () => {
  expectRewrite(passPointerByValue, message, shader('%9'));
});

test('nothing may write the memory during the call', () => {
  expectRefusal(passPointerByValue, message, shader('%8'), 'may-be-aliased');
  expectRefusal(passPointerByValue, message, shader('%9', 'OpStore %21 %int_2'), 'callee-needs-the-original');
});

testLaws(passPointerByValue);
