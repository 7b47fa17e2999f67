import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { sketch } from '../../../test-support/sketch.ts';
import { Context } from '../../engine/context.ts';
import { moveInstructionDown } from './move-instruction-down.ts';

const swapping = (first: string, second: string) =>
  fixture({
    stage: 'GLCompute',
    facts: [{ pointeeValueIsIrrelevantFact: { pointerId: 13 } }],
    body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function
    %12 = OpVariable %int_ptr Function
    %13 = OpVariable %int_ptr Function
  - ${first}
    ${second}
  + ${first}
    OpReturn`,
  });
const moving = (opcode: Op, tellVariablesApart = false) => ({ instruction: at(13, opcode), tellVariablesApart });
const LOAD = '%20 = OpLoad %int %11';

test.each([
  ['arithmetic passes a store', moving(Op.IAdd), '%20 = OpIAdd %int %int_1 %int_2', 'OpStore %11 %int_1'],
  ['a load passes a load', moving(Op.Load), LOAD, '%21 = OpLoad %int %11'],
  ['a load passes a store that does not matter', moving(Op.Load), LOAD, 'OpStore %13 %int_1'],
  ['on request, a load passes a store to another variable', moving(Op.Load, true), LOAD, 'OpStore %12 %int_1'],
])('%s', (_, message, first, second) => {
  expectRewrite(moveInstructionDown, message, swapping(first, second));
});

test.each([
  ['no-such-instruction', moving(Op.Store), ''],
  ['unsupported-instruction', moving(Op.Variable), ''],
  ['no-room-below', moving(Op.Load), ''],
  ['next-uses-it', moving(Op.Load), '%21 = OpIAdd %int %20 %20'],
  ['barrier', moving(Op.Load), 'OpControlBarrier %int_2 %int_2 %int_0'],
  ['accesses-may-conflict', moving(Op.Load), 'OpStore %12 %int_1'],
  ['accesses-may-conflict', moving(Op.Load, true), 'OpStore %11 %int_1'],
])('refuses: %s', (reason, message, second) =>
  expectRefusal(moveInstructionDown, message, swapping(LOAD, second), reason),
);

test.each([
  ['ordered-access', Op.Load, `${LOAD} Volatile`, '%21 = OpLoad %int %12 Volatile'],
  ['accesses-may-conflict', Op.CopyMemory, 'OpCopyMemory %11 %13', 'OpStore %11 %int_1'],
])('hazard: %s', (reason, opcode, first, second) =>
  expectHazard(moveInstructionDown, moving(opcode), swapping(first, second), reason),
);

const BARRIER = 'OpMemoryBarrier %uint_2 %uint_264';
const STORE = 'OpStore %11 %int_1';
/** The first of the two instructions is moved. */
const inTurn = (first: string, second: string, tellVariablesApart = true) => [
  `${first}; ${second}`,
  { instruction: at(10, Op[/Op(\w+)/.exec(first)[1]]), tellVariablesApart },
];

testGuards(moveInstructionDown, {
  given:
    '%11 = OpVariable %Function_int Function; %12 = OpVariable %Function_int Function; irrelevant-pointee %12; %13 = OpUndef %int',
  message: { instruction: at(13, Op.Undef) },
  accepted: [inTurn(BARRIER, '%21 = OpUndef %int'), inTurn('OpStore %12 %int_1', LOAD, false)],
  refusals: {
    'unsupported-instruction': [
      inTurn(LOAD, '%21 = OpFunctionCall %void %callee'),
      inTurn('%21 = OpExtInst %void %debug DebugValue %debug_local %int_1 %debug_expression', LOAD),
    ],
    'no-room-below': [inTurn(LOAD, 'OpSelectionMerge %30 None OpSwitch %int_1 %30 %30 = OpLabel')],
    barrier: [inTurn(BARRIER, LOAD)],
    'accesses-may-conflict': [
      inTurn(STORE, LOAD),
      inTurn(STORE, 'OpStore %11 %int_2'),
      inTurn('OpCopyMemory %11 %var_Private_int', 'OpCopyMemory %11 %11'),
      inTurn('OpStore %5 %int_1', `${LOAD}; %5 = OpFunctionParameter %Function_int`),
      inTurn(LOAD, 'OpStore %5 %int_1; %5 = OpFunctionParameter %Function_int'),
      inTurn('OpStore %var_Workgroup_int %int_1', '%21 = OpLoad %block_int %buffer'),
      inTurn('%20 = OpExtInst %float %glsl Frexp %float_1 %11', '%21 = OpLoad %int %11'),
      inTurn('%20 = OpExtInst %float %glsl Modf %float_1 %var_Private_float', '%21 = OpLoad %float %var_Private_float'),
      inTurn(
        '%20 = OpExtInst %float %glsl InterpolateAtCentroid %var_Input_float',
        `${STORE}; stage Fragment; OpCapability InterpolationFunction`,
        false,
      ),
    ],
  },
  hazards: { 'accesses-may-conflict': [inTurn('OpCopyMemory %12 %11', STORE), inTurn(STORE, 'OpCopyMemory %12 %11')] },
});

test('passing an instruction that is newer than the grammar is a hazard', () => {
  const { before } = sketch(['%13 = OpUndef %int', 'OpNop']);
  const oneWord = 1 << 16;
  const words = before.words.with(before.words.lastIndexOf(oneWord | Op.Nop), oneWord | 0xfff0);
  const { hazard } = moveInstructionDown.check(new Context({ ...before, words }), moving(Op.Undef));
  expect(hazard).toBe('passes-unknown-opcode');
});

testLaws(moveInstructionDown);
