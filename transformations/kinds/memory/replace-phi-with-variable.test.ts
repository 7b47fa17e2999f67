import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replacePhiWithVariable } from './replace-phi-with-variable.ts';

const given = fixture({
  body: `
    %10 = OpLabel
  + %50 = OpVariable %int_ptr Function
  + OpStore %50 %int_0
    OpBranch %20
    %20 = OpLabel
  - %21 = OpPhi %int %int_0 %10 %22 %20
    %22 = OpPhi %int %int_1 %10 %21 %20
    %23 = OpPhi %bool %true %10 %false %20
  + %21 = OpLoad %int %50
  + OpStore %50 %22
    OpLoopMerge %30 %20 None
    OpBranchConditional %23 %20 %30
    %30 = OpLabel
    OpReturn`,
});
const message = { phiId: 21, freshId: 50, initializerId: 0 };

test('phis that swap round a one-block loop still do', () => {
  expectRewrite(replacePhiWithVariable, message, given);
});

test.each([
  ['id-in-use', { freshId: 22 }],
  ['not-a-phi', { phiId: 20 }],
  ['no-pointer-type', { phiId: 23 }],
  ['wrong-initialiser', { initializerId: given.id('uint_0') }],
])('refuses: %s', (reason, change) => expectRefusal(replacePhiWithVariable, { ...message, ...change }, given, reason));

testGuards(replacePhiWithVariable, {
  given: '%Function_int; OpBranch %20 %20 = OpLabel; %21 = OpPhi %int %int_1 %10',
  message,
  refusals: {
    'not-a-phi': ['%21 = OpCopyObject %int %int_1'],
    'no-pointer-type': ['%Function_strided; %21 = OpPhi %strided %null_strided %10'],
    'used-among-phis': [
      '%22 = OpExtInst %void %debug DebugValue %debug_local %21 %debug_expression; %23 = OpPhi %int %int_1 %10',
    ],
  },
});

testLaws(replacePhiWithVariable);
