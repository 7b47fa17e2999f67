import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { renumberId } from './renumber-id.ts';

const message = { id: 12, freshId: 50 };
const given = fixture({
  facts: [{ blockIsDeadFact: { blockId: 11 } }],
  annotations: '- OpName %12 "end"\n+ OpName %50 "end"',
  globals: '%20 = OpTypeStruct %int',
  body: `
    %10 = OpLabel
  -       OpSelectionMerge %12 None OpBranchConditional %false %11 %12
  +       OpSelectionMerge %50 None OpBranchConditional %false %11 %50
    %11 = OpLabel
  -       OpBranch %12 %12 = OpLabel
  +       OpBranch %50 %50 = OpLabel
          OpReturn`,
});

test('every mention follows', () => {
  expectRewrite(renumberId, message, given);
});

test.each([
  ['id-in-use', { freshId: 10 }],
  ['id-has-facts', { id: 11 }],
  ['cannot-be-renumbered', { id: 20 }],
  ['cannot-be-renumbered', { id: 99 }],
])('refuses: %s', (reason, change) => expectRefusal(renumberId, { ...message, ...change }, given, reason));

const datum = (object) => ({ object, index: [] });

test.each([
  [30, { functionIsLivesafeFact: { functionId: 30 } }],
  [33, { idIsIrrelevant: { resultId: 33 } }],
  [32, { pointeeValueIsIrrelevantFact: { pointerId: 32 } }],
  [33, { dataSynonymFact: { data1: datum(33), data2: datum(34) } }],
])('%i keeps its number under %j', (id, fact) => {
  const functions = `
    %30 = OpFunction %void None %void_fn %31 = OpLabel %32 = OpVariable %int_ptr Function
    %33 = OpCopyObject %int %int_1 %34 = OpCopyObject %int %33 OpReturn OpFunctionEnd`;
  expectRefusal(renumberId, { ...message, id }, fixture({ functions, facts: [fact] }), 'id-has-facts');
});

test('refuses: too-many-users', () => {
  const body = `%10 = OpLabel %12 = OpVariable %int_ptr Function ${'OpStore %12 %int_1 '.repeat(65)} OpReturn`;
  expectRefusal(renumberId, message, fixture({ body }), 'too-many-users');
});

test('an id that debug information mentions keeps its number', () => {
  const header = 'OpExtension "SPV_KHR_non_semantic_info" %2 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"';
  const globals = '%12 = OpConstant %uint 7 %4 = OpExtInst %void %2 DebugSource %3';
  const body = '%10 = OpLabel %5 = OpExtInst %void %2 DebugLine %4 %12 %12 %uint_0 %uint_0 OpReturn';
  expectRefusal(
    renumberId,
    message,
    fixture({ header, annotations: '%3 = OpString "a"', globals, body }),
    'cannot-be-renumbered',
  );
});

testLaws(renumberId);
