import { expect, test } from 'vitest';
import { Op } from '../../spirv/enums.generated.ts';
import { readModule } from '../../spirv/read-module.ts';
import { fixture } from '../../test-support/fixture.ts';
import { trickySamples } from '../../test-support/samples.ts';
import { validate } from '../../test-support/spirv-tools.ts';
import { reduce } from './reduce.ts';

const tricky = (name) => trickySamples().find((sample) => sample.name === name);

/** The one instruction with the opcode, in a module reduced for as long as it has one. */
async function reducedAround(opcode, words, options) {
  const result = await reduce(words, async (next) => readModule(next).withOpcode(opcode).length > 0, options);
  const module = readModule(result.words);
  const [instruction] = module.withOpcode(opcode);
  return { instruction, values: instruction.operands.map((id) => module.definition(id)?.operands[0]) };
}

test.each([
  ['spirv-val', { validate }],
  ['the structural checker', {}],
])('a barrier keeps its scopes and semantics under %s', async (_, options) => {
  const { values } = await reducedAround(Op.ControlBarrier, tricky('barrier-semantics-reduced').words, options);
  expect(values).toEqual([2, 2, 264]);
});

test('an atomic keeps its scope and semantics, and its value may change', async () => {
  const { before } = fixture({
    stage: 'GLCompute',
    globals: `%pointer = OpTypePointer Workgroup %uint %shared = OpVariable %pointer Workgroup
      %workgroup = OpConstant %uint 2 %semantics = OpConstant %uint 264 %seven = OpConstant %uint 7`,
    body: '%1 = OpLabel %10 = OpAtomicIAdd %uint %shared %workgroup %semantics %seven OpReturn',
  });
  const { values } = await reducedAround(Op.AtomicIAdd, before.words, { validate });
  expect(values.slice(1, 3)).toEqual([2, 264]);
  expect(values[3]).not.toBe(7);
});

test('OpLoopControlINTEL keeps its loop', async () => {
  const { instruction } = await reducedAround(Op.LoopControlINTEL, tricky('loop-control-before-branch').words, {
    validate,
  });
  expect(instruction.next).toBe(instruction.block.terminator);
  expect(instruction.block.successors).toContain(instruction.block);
});
