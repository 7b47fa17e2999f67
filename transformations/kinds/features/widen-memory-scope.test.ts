import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { SYNCHRONISATION_GLOBALS } from '../../../test-support/declarations.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { widenMemoryScope } from './widen-memory-scope.ts';

const message = { instruction: at(10, Op.ControlBarrier), scopeId: 26 };
const given = fixture({
  stage: 'GLCompute',
  globals: SYNCHRONISATION_GLOBALS,
  body: `
    %10 = OpLabel
  -       OpControlBarrier %22 %22 %23
  +       OpControlBarrier %22 %26 %23
          OpMemoryBarrier %26 %23
          OpReturn`,
});

test("a barrier's memory scope grows and its execution scope stays", () => {
  expectRewrite(widenMemoryScope, message, given);
});

test.each([
  ['not-wider', { scopeId: 25 }],
  ['not-wider', { instruction: at(10, Op.MemoryBarrier), scopeId: 22 }],
  ['not-an-atomic-or-barrier', { instruction: at(99, Op.ControlBarrier) }],
])('refuses: %s', (reason, change) => expectRefusal(widenMemoryScope, { ...message, ...change }, given, reason));

test.each([
  ['not-wider', '%2 %2 %uint_0'],
  ['not-wider', '%2 %uint_0 %3'],
  ['not-an-atomic-or-barrier', '%2 %2 %4'],
  ['not-an-atomic-or-barrier', '%2 %4 %3'],
])('refuses: %s, for a control barrier on %s', (reason, operands) => {
  const shader = fixture({
    stage: 'GLCompute',
    facts: [{ idIsIrrelevant: { resultId: 4 } }],
    globals: '%2 = OpConstant %uint 2 %3 = OpConstant %uint 264 %4 = OpConstant %uint 0 %26 = OpConstant %uint 1',
    body: `%10 = OpLabel OpControlBarrier ${operands} OpReturn`,
  });
  expectRefusal(widenMemoryScope, message, shader, reason);
});

test.each([
  ['Vulkan', 'OpCapability VulkanMemoryModel', 1],
  ['GLSL450', '', 5],
])('the %s memory model lacks a scope', (model, capability, scope) => {
  const module = `; Version: 1.5
    OpCapability Shader OpCapability Linkage ${capability} OpMemoryModel Logical ${model}
    %1 = OpTypeVoid %2 = OpTypeFunction %1 %3 = OpTypeInt 32 0
    %22 = OpConstant %3 2 %23 = OpConstant %3 264 %26 = OpConstant %3 ${scope}
    %4 = OpFunction %1 None %2 %10 = OpLabel OpControlBarrier %22 %22 %23 OpReturn OpFunctionEnd`;
  expectRefusal(widenMemoryScope, message, fixture({ module }), 'not-wider');
});

test('an instruction on two constants is no barrier', () => {
  const body = '%10 = OpLabel %11 = OpSelect %uint %true %22 %23 OpReturn';
  const shader = fixture({ stage: 'GLCompute', globals: SYNCHRONISATION_GLOBALS, body });
  expectRefusal(widenMemoryScope, { ...message, instruction: at(11, Op.Select) }, shader, 'not-an-atomic-or-barrier');
});

testLaws(widenMemoryScope);
