import { test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceParameterWithGlobal } from './replace-parameter-with-global.ts';

const message = { functionTypeFreshId: 50, parameterId: 21, globalVariableFreshId: 51 };
const withControl = (control, pointerType = '%6 = OpTypePointer Private %int') =>
  fixture({
    globals: `
      ${pointerType}
    - %5 = OpTypeFunction %void %int
    + %51 = OpVariable %6 Private %int_0`,
    body: `
      %10 = OpLabel
    - %11 = OpFunctionCall %void %20 %int_2
    +       OpStore %51 %int_2
    + %11 = OpFunctionCall %void %20
            OpReturn`,
    functions: `
    - %20 = OpFunction %void ${control} %5
    + %20 = OpFunction %void ${control} %void_fn
    - %21 = OpFunctionParameter %int
      %22 = OpLabel
      %23 = OpVariable %int_ptr Function
    + %21 = OpLoad %int %51
            OpReturn
            OpFunctionEnd`,
  });

test('callers store, the callee loads, and the old type goes', () => {
  expectRewrite(replaceParameterWithGlobal, message, withControl('None'));
});

test('a Const function may not start to read a global', () =>
  expectHazard(replaceParameterWithGlobal, message, withControl('Const'), 'breaks-function-control'));

test('it needs a parameter and a pointer type', () => {
  expectRefusal(
    replaceParameterWithGlobal,
    { ...message, parameterId: 23 },
    withControl('None'),
    'not-a-changeable-parameter',
  );
  expectRefusal(replaceParameterWithGlobal, message, withControl('None', ''), 'no-type-or-initialiser');
});

testLaws(replaceParameterWithGlobal);
