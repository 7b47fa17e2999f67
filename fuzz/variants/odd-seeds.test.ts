// Seeds that spirv-val accepts and that no front end writes.
import { expect, test } from 'vitest';
import { replay } from '../../replay/replayer.ts';
import { assembleText, validate } from '../../test-support/spirv-tools.ts';
import { randomFor } from '../random.ts';
import { generate } from './generate.ts';

const seedOf = (declarations, body) => ({
  facts: [],
  validation: {},
  words: assembleText(`; Version: 1.3
    OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
    %void = OpTypeVoid %int = OpTypeInt 32 1 %zero = OpConstant %int 0 ${declarations}
    %fn = OpFunction %void None %type %entry = OpLabel ${body} OpReturn OpFunctionEnd`),
});

test('nothing calls a function that lacks a parameter of its type', () => {
  const seed = seedOf('%type = OpTypeFunction %void %int', '');
  const only = ['add_early_terminator_wrapper', 'split_block', 'add_dead_block', 'function_call', 'add_type_boolean'];
  for (let index = 0; index < 10; index++) {
    const { words, steps } = generate(seed, randomFor(1, index), { only, length: 40 });
    expect([steps.length > 0, validate(words, {})]).toEqual([true, undefined]);
  }
});

test('a variable is split although part of its initialiser is undefined', () => {
  const seed = seedOf(
    `%type = OpTypeFunction %void %pair = OpTypeStruct %int %int %pointer = OpTypePointer Function %pair
     %part = OpTypePointer Function %int %undefined = OpUndef %int %start = OpConstantComposite %pair %zero %undefined`,
    '%90 = OpVariable %pointer Function %start',
  );
  const { words, skipped } = replay(seed, [
    { kind: 'split_variable', message: { variableId: 90, freshIds: [191, 192] } },
  ]);
  expect([skipped, validate(words, {})]).toEqual([[], undefined]);
});
