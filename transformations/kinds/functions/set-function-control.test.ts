import { test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { setFunctionControl } from './set-function-control.ts';

const given = fixture({
  functions: `
  - %20 = OpFunction %void Pure %void_fn
  + %20 = OpFunction %void DontInline %void_fn
    %21 = OpLabel
          OpReturn
          OpFunctionEnd`,
});

test('a promise may give way to a hint', () => {
  expectRewrite(setFunctionControl, { functionId: 20, functionControl: 2 }, given);
});

test('no promise is added, and hints do not contradict', () => {
  expectRefusal(setFunctionControl, { functionId: 20, functionControl: 8 }, given, 'adds-a-claim');
  expectRefusal(setFunctionControl, { functionId: 21, functionControl: 0 }, given, 'no-such-function');
  expectHazard(setFunctionControl, { functionId: 20, functionControl: 3 }, given, 'contradictory-hints');
});

testLaws(setFunctionControl);
