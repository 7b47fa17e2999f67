import { expect, test } from 'vitest';
import { reduce } from '../../replay/reduce/reduce.ts';
import { replay } from '../../replay/replayer.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { partedHandlesIn } from '../../spirv/placement.ts';
import { readModule } from '../../spirv/read-module.ts';
import { corpusDonors, corpusSamples } from '../../test-support/samples.ts';
import { assembleText, validate } from '../../test-support/spirv-tools.ts';
import { randomFor } from '../random.ts';
import { generate } from './generate.ts';

const partedIn = (words) => partedHandlesIn(readModule(words));
const seeds = corpusSamples().filter(({ words }) => readModule(words).withOpcode(Op.TypeImage).length > 0);

test.each(seeds)('no variant of $name uses an image outside the block that loads it', (seed) => {
  for (const [at, only] of [['split_block'], undefined, undefined].entries()) {
    const { words, steps } = generate(seed, randomFor(1, at), { donors: corpusDonors(), length: 120, only });
    expect([steps.length > 0, partedIn(words)]).toEqual([true, 0]);
    expect(replay(seed, steps).words).toEqual(words);
  }
});

test('nor does any module that the reducer tries', async () => {
  const words = assembleText(`OpCapability Shader
    OpCapability ImageQuery
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %picture
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %pair = OpTypeVector %uint 2
    %image = OpTypeImage %uint 2D 0 0 0 2 R32ui
    %toImage = OpTypePointer UniformConstant %image
    %picture = OpVariable %toImage UniformConstant
    %main = OpFunction %void None %action
    %entry = OpLabel
    %first = OpLoad %image %picture
    %size = OpImageQuerySize %pair %first
    OpBranch %next
    %next = OpLabel
    %second = OpLoad %image %picture
    %again = OpImageQuerySize %pair %second
    OpReturn
    OpFunctionEnd`);
  const parted = new Set();
  const isInteresting = async (candidate) => {
    parted.add(partedIn(candidate));
    const module = readModule(candidate);
    const count = (opcode) => module.withOpcode(opcode).length;
    return module.functions[0].blocks.length === 2 && count(Op.ImageQuerySize) === 2 && count(Op.Undef) === 0;
  };
  await reduce(words, isInteresting, { validate });
  expect([...parted]).toEqual([0]);
});
