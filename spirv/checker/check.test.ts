import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../files/input-error.ts';
import { damaged } from '../../test-support/mutate.ts';
import { allSamples } from '../../test-support/samples.ts';
import { assembleText, validate } from '../../test-support/spirv-tools.ts';
import { Op } from '../enums.generated.ts';
import { Instruction } from '../instruction.ts';
import { readModule } from '../read-module.ts';
import { checkFunction, checkModule, checkSpecConstantOp } from './check.ts';

const shader = (body, globals = '') =>
  assembleText(`; Version: 1.3
  OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %1 "main"
  OpExecutionMode %1 LocalSize 1 1 1
  %2 = OpTypeVoid  %3 = OpTypeFunction %2  %4 = OpTypeBool  %5 = OpTypeInt 32 1  %6 = OpTypeFloat 32
  %7 = OpConstantTrue %4  %8 = OpConstant %5 1  %9 = OpConstant %6 1
  ${globals}
  %1 = OpFunction %2 None %3
  %10 = OpLabel
  ${body}
  OpFunctionEnd`);

function complaintAbout(words, validation = {}) {
  try {
    return checkModule(readModule(words), validation);
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

test('every sample passes', () => {
  for (const { name, words, validation } of allSamples())
    expect(complaintAbout(words, validation), name).toBeUndefined();
});

test.each([
  ['%20 = OpIAdd %5 %8 %9 OpReturn', '%20 = OpIAdd: %9 must be an integer'],
  ['%20 = OpIAdd %5 %8 %21 OpReturn', '%21 is never defined'],
  ['%20 = OpIAdd %5 %8 %21 %21 = OpCopyObject %5 %8 OpReturn', '%21 is used before its definition'],
  ['OpBranch %11 %11 = OpLabel %20 = OpPhi %5 OpReturn', 'no value for the predecessor %10'],
  ['OpBranchConditional %7 %11 %12 %11 = OpLabel OpReturn %12 = OpLabel OpReturn', 'needs an OpSelectionMerge'],
  ['OpBranch %11 %11 = OpLabel OpBranch %11', 'no loop header'],
  ['OpBranch %12 %11 = OpLabel OpReturn %12 = OpLabel OpBranch %11', 'before its dominator'],
  ['OpReturnValue %8', 'return type'],
  ['%20 = OpConstant %5 2 OpReturn', 'cannot hold an OpConstant'],
  [
    `OpSelectionMerge %12 None OpBranchConditional %7 %11 %12
     %11 = OpLabel %20 = OpCopyObject %5 %8 OpBranch %12 %12 = OpLabel %21 = OpCopyObject %5 %20 OpReturn`,
    '%20 does not dominate',
  ],
  [
    `OpSelectionMerge %14 None OpSwitch %8 %14 1 %12 2 %11
     %11 = OpLabel OpBranch %12 %12 = OpLabel OpBranch %14 %14 = OpLabel OpReturn`,
    'not the next one',
  ],
])('%s', (body, complaint) => {
  const words = shader(body);
  expect(validate(words, {})).toBeDefined();
  expect(checkFunction(readModule(words).functions[0])).toContain(complaint);
});

test('an OpSpecConstantOp is checked before it is added', () => {
  const module = readModule(shader('%20 = OpCopyObject %5 %8 OpReturn'));
  const check = (type, ...operands) =>
    checkSpecConstantOp(module, new Instruction(Op.SpecConstantOp, type, 50, operands));
  expect(check(5, Op.IAdd, 8, 8)).toBeUndefined();
  expect(check(5, Op.IAdd, 8, 9)).toContain('%9 must be');
  expect(check(5, Op.IAdd, 8, 20)).toContain('before its definition');
  expect(check(5, Op.IAdd, 8)).toContain('too few');
  expect(check(6, Op.FAdd, 9, 9)).toContain('OpFAdd cannot');
  expect(check(0, Op.IAdd, 8, 8)).toContain('not a type');
});

test('50,000 instructions nested 1,000 deep', () => {
  const levels = Array.from({ length: 1000 }, (_, level) => level);
  const filler = (level) => Array.from({ length: 46 }, (_, at) => `%v${level}_${at} = OpIAdd %5 %8 %8`).join('\n');
  const opening = levels.map(
    (n) => `${filler(n)} OpSelectionMerge %m${n} None OpBranchConditional %7 %t${n} %m${n} %t${n} = OpLabel`,
  );
  const closing = levels.map((n) => `OpBranch %m${n} %m${n} = OpLabel`).reverse();
  expect(complaintAbout(shader(`${opening.join('\n')} ${closing.join('\n')} OpReturn`))).toBeUndefined();
});

describe('against spirv-val', () => {
  test('on damaged samples it raises no false alarm, and sees most faults', () => {
    const tally = { invalid: 0, caught: 0 };
    for (const { name, words, validation } of fc.sample(damaged(allSamples()), { numRuns: 600, seed: 1 })) {
      const options = { ...validation, targetEnv: undefined };
      const complaint = complaintAbout(words, options);
      if (validate(words, options) === undefined) expect(complaint, name).toBeUndefined();
      else {
        tally.invalid++;
        if (complaint) tally.caught++;
      }
    }
    expect(tally.caught / tally.invalid).toBeGreaterThan(0.9);
  });
});
