import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceLoadWithPhi } from './replace-load-with-phi.ts';

const withLines = (first: string, second: string) =>
  fixture({
    body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function %int_0
    %12 = OpVariable %int_ptr Function
    %13 = OpLoad %int %11
    %14 = OpCopyObject %int_ptr %12
    ${first}
    OpSelectionMerge %30 None
    OpBranchConditional %true %20 %30
    %20 = OpLabel
    OpStore %11 %int_1
    OpStore %11 %int_2
    OpBranch %30
    %30 = OpLabel
    ${second}
    OpStore %11 %int_1
    %32 = OpLoad %int %12
    OpReturn`,
  });
const given = withLines('+ %50 = OpLoad %int %11', '- %31 = OpLoad %int %11\n+ %31 = OpPhi %int %50 %10 %int_2 %20');
const message = { loadId: 31, predecessorToFreshId: pairs({ 10: 50 }) };

test('a predecessor gives what it last stored, or loads', () => {
  expectRewrite(replaceLoadWithPhi, message, given);
});

test('a store in the same block is forwarded', () => {
  expectRewrite(
    replaceLoadWithPhi,
    message,
    withLines('', 'OpStore %11 %13\n- %31 = OpLoad %int %11\n+ %31 = OpCopyObject %int %13'),
  );
});

test.each([
  ['id-in-use', { predecessorToFreshId: [] }],
  ['not-a-load-of-a-simple-variable', { loadId: 32 }],
  ['nothing-stored-yet', { loadId: 13 }],
])('refuses: %s', (reason, change) => expectRefusal(replaceLoadWithPhi, { ...message, ...change }, given, reason));

testGuards(replaceLoadWithPhi, {
  given: '%11 = OpVariable %Function_int Function; OpStore %11 %int_1; ...; %31 = OpLoad %int %11',
  message: { loadId: 31, predecessorToFreshId: [] },
  accepted: ['OpName %11 "a"; OpBranch %30 %30 = OpLabel'],
  refusals: {
    'not-a-load-of-a-simple-variable': [
      'option relaxStructStore; %twin = OpTypeStruct %int %float; %11 = OpVariable %Function_pair Function; OpStore %11 %undef_twin; %31 = OpLoad %pair %11',
      { loadId: 77 },
      '%31 = OpExtInst %void %debug DebugDeclare %debug_local %11 %debug_expression',
      '%11 = OpVariable %Private_int Private',
      '%31 = OpLoad %int %11 Volatile',
      '%11 = OpVariable %Function_sampler Function; OpStore %11 %undef_sampler; %31 = OpLoad %sampler %11',
      'OpDecorate %11 RelaxedPrecision',
      'unreachable block',
    ],
    'value-is-irrelevant': ['irrelevant %int_1'],
    // Each of these predecessors has to load, and so needs an id.
    'id-in-use': [
      'irrelevant %int_1; OpBranch %30 %30 = OpLabel',
      'OpBranch %30 %20 = OpLabel OpStore %11 %int_2 OpBranch %30 %30 = OpLabel',
    ],
  },
});

testLaws(replaceLoadWithPhi);
