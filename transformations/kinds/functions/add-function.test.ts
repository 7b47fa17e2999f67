import { expect, test } from 'vitest';
import { randomFor } from '../../../fuzz/random.ts';
import { generate } from '../../../fuzz/variants/generate.ts';
import { replay } from '../../../replay/replayer.ts';
import { statement } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { readModule } from '../../../spirv/read-module.ts';
import {
  contextOf,
  expectHazard,
  expectRefusal,
  expectRewrite,
  fixture,
  pairs,
} from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { corpusDonors, corpusSamples } from '../../../test-support/samples.ts';
import { validate } from '../../../test-support/spirv-tools.ts';
import { addFunction } from './add-function.ts';
import { deadFunction } from './donation/draft.ts';

const globals = `
  %5 = OpTypeFunction %int %int
  %6 = OpTypePointer Function %uint
  %row = OpTypeArray %int %int_2
  %row_ptr = OpTypePointer Function %row
  %zeros = OpConstantNull %row`;
/** Lines with a `*` are there only as it is given, and those with a `!` only once it is livesafe. */
const source = (work) => `
    %20 = OpFunction %int None %5
    %21 = OpFunctionParameter %int
    %22 = OpLabel
  ! %50 = OpVariable %6 Function %uint_0
    %23 = OpVariable %row_ptr Function %zeros
          OpBranch %24
    %24 = OpLabel
  * %25 = OpAccessChain %int_ptr %23 %21
  ! %55 = OpULessThanEqual %bool %21 %int_1
  ! %56 = OpSelect %int %55 %21 %int_1
  ! %25 = OpAccessChain %int_ptr %23 %56
    %26 = ${work} %int %21 %21
          OpStore %25 %26
          OpLoopMerge %28 %27 None
          OpBranchConditional %true %27 %28
    %27 = OpLabel
  *       OpBranch %24
  ! %51 = OpLoad %uint %50
  ! %52 = OpIAdd %uint %51 %uint_1
  !       OpStore %50 %52
  ! %53 = OpUGreaterThanEqual %bool %51 %int_2
  !       OpBranchConditional %53 %28 %24
    %28 = OpLabel
  *       OpKill
  !       OpReturnValue %int_0
          OpFunctionEnd`;
const adding = (isLivesafe, work = 'OpIMul') => {
  const kept = source(work).replace(isLivesafe ? /^\s*\*.*$/gm : /^\s*!.*$/gm, '');
  return fixture({ globals, functions: kept.replace(/^\s*[*!]?(?=.*\S)/gm, '+ ') });
};

function messagesFor(work = 'OpIMul') {
  const given = adding(false, work);
  const module = readModule(given.after);
  const fn = module.function(20);
  const draft = [...fn.header.toArray(), ...fn.blocks.flatMap(({ label, body }) => [label, ...body.toArray()])];
  const dead = deadFunction(module, draft, given.id('int_0'));
  const livesafe = {
    ...dead,
    isLivesafe: true,
    loopLimiterVariableId: 50,
    loopLimitConstantId: given.id('int_2'),
    loopLimiterInfo: [{ loopHeaderId: 24, loadId: 51, incrementId: 52, compareId: 53, logicalOpId: 54, phiId: [] }],
    accessChainClampingInfo: [{ accessChainId: 25, compareAndSelectIds: pairs({ 55: 56 }) }],
  };
  return { dead, livesafe };
}

const changing =
  (id, change) =>
  ({ instruction }) => ({ instruction: instruction.map((at) => (at.resultId === id ? { ...at, ...change } : at)) });

test('a function that is not livesafe is dead', () => {
  const { facts } = expectRewrite(addFunction, messagesFor().dead, adding(false));
  expect(facts.deadBlocks.ids.toSorted()).toEqual([22, 24, 27, 28]);
});

test("a livesafe one limits its loops, clamps its indexes and returns, and only the limiter's value matters", () => {
  const { facts } = expectRewrite(addFunction, messagesFor().livesafe, adding(true));
  expect([facts.livesafeFunctions.ids, facts.irrelevantPointees.ids]).toEqual([[20], [23]]);
});

test('a division by a parameter is not safe to run', () =>
  expectHazard(addFunction, messagesFor('OpSDiv').livesafe, adding(true), 'is-not-harmless'));

test.each([
  ['id-in-use', () => ({ loopLimiterVariableId: 20 })],
  ['not-a-function', ({ instruction }) => ({ instruction: instruction.slice(0, -1) })],
  ['invalid-function', ({ instruction }) => ({ instruction: instruction.filter(({ resultId }) => resultId !== 26) })],
  ['cannot-be-made-livesafe', () => ({ loopLimiterInfo: [] })],
  ['cannot-be-made-livesafe', () => ({ accessChainClampingInfo: [] })],
  ['not-a-function', changing(26, { resultTypeId: 0 })],
  ['not-a-function', changing(26, { resultId: 0 })],
  ['not-a-function', changing(24, { inputOperand: [{ operandType: 1, operandData: [1] }] })],
  ['not-a-function', ({ instruction }) => ({ instruction: instruction.slice(1) })],
  ['not-a-function', ({ instruction }) => ({ instruction: [...instruction, instruction.at(-1)] })],
  ['not-a-function', ({ instruction }) => ({ instruction: instruction.filter(({ resultId }) => resultId !== 24) })],
  ['not-a-function', ({ instruction }) => ({ instruction: [instruction[0], instruction.at(-1)] })],
  [
    'not-a-function',
    ({ instruction }) => ({ instruction: instruction.toSpliced(5, 0, instruction[1]).toSpliced(1, 1) }),
  ],
])('refuses: %s', (reason, change) => {
  const { livesafe } = messagesFor();
  expectRefusal(addFunction, { ...livesafe, ...change(livesafe) }, adding(true), reason);
});

const donation = (shader, index, donors) =>
  generate(shader, randomFor(1, index), { only: ['add_function'], length: 40, donors });

test.each([
  ['the corpus', corpusDonors],
  ['no donors', () => []],
])('with %s, most shaders gain a function and a call to it', (_, donors) => {
  const shaders = corpusSamples();
  const served = shaders.filter((shader, index) =>
    donation(shader, index, donors()).steps.some(({ kind }) => kind === 'function_call'),
  );
  expect(served.length).toBeGreaterThan(0.9 * shaders.length);
});

test('simpler bodies are valid wherever they apply, and lead down to a bare return', () => {
  const [shader] = corpusSamples();
  let smallest = 0;
  for (let index = 0; index < 10; index++) {
    const { steps } = donation(shader, index, corpusDonors());
    const before = steps.slice(
      0,
      steps.findIndex(({ kind }) => kind === 'add_function'),
    );
    const sizes = [...addFunction.simplify(steps[before.length].message)].slice(0, 8).flatMap((message) => {
      const { words, skipped } = replay(shader, [...before, { kind: 'add_function', message }]);
      expect(validate(words, shader.validation)).toBeUndefined();
      return skipped.length > 0
        ? []
        : [message.instruction.filter(({ opcode }) => opcode !== Op.FunctionParameter).length];
    });
    if (sizes[0] === 4) smallest++;
  }
  expect(smallest).toBe(10);
});

test('the id that spirv-fuzz spends on a DebugNoLine is not free', () => {
  const given = fixture({
    header: 'OpExtension "SPV_KHR_non_semantic_info" %2 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"',
    annotations: '%3 = OpString "a"',
    globals: '%4 = OpExtInst %void %2 DebugSource %3',
    body: '%10 = OpLabel %5 = OpExtInst %void %2 DebugLine %4 %uint_1 %uint_1 %uint_0 %uint_0 OpNop OpReturn',
  });
  const context = contextOf(given);
  const { module, edit } = context;
  const { terminator, label, fn } = module.block(10);
  edit.insertBefore(terminator, statement(Op.Nop));
  const message = deadFunction(module, [fn.definition.copy(module.bound), label.copy(50), statement(Op.Return)], 0);
  expect(addFunction.check(context, message).refusal).toBe('id-goes-to-a-debug-mark');
});

testLaws(addFunction);
