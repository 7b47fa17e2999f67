import { expect, test } from 'vitest';
import { Op } from '../spirv/enums.generated.ts';
import { readModule } from '../spirv/read-module.ts';
import { at, fixture, pairs } from '../test-support/fixture.ts';
import { replay } from './replayer.ts';
import { Workbench } from './workbench.ts';

const diamond = fixture({
  body: `%10 = OpLabel OpSelectionMerge %13 None OpBranchConditional %true %11 %12
    %11 = OpLabel OpBranch %13
    %12 = OpLabel OpBranch %13
    %13 = OpLabel %14 = OpIAdd %int %int_1 %int_1 OpReturn`,
});
const swapArms = { kind: 'move_block_down', message: { blockId: 11 } };
const hint = { kind: 'set_selection_control', message: { blockId: 10, selectionControl: 1 } };
const split = { kind: 'split_block', message: { instructionToSplitBefore: at(14, Op.Return), freshId: 30 } };
const hoist = {
  kind: 'propagate_instruction_up',
  message: { blockId: 13, predecessorIdToFreshId: pairs({ 11: 21, 12: 22 }) },
};

test('a new OpPhi lists its parents in the old order, until a step has spirv-fuzz rebuild its graph', () => {
  const bench = new Workbench(diamond.before);
  for (const [steps, operands] of [
    [
      [swapArms, split, hoist],
      [22, 12, 21, 11],
    ],
    [
      [swapArms, hint, hoist],
      [21, 11, 22, 12],
    ],
    [[hoist], [21, 11, 22, 12]],
  ]) {
    const { words } = replay(diamond.before, steps);
    expect(readModule(words).definition(14).operands).toEqual(operands);
    expect(bench.build(steps).words).toEqual(words);
  }
});

test.each([
  [
    [20, 21, 33],
    [21, 33, 20],
  ],
  [
    Array.from({ length: 15 }, (_, index) => 20 + 5 * index),
    [90, 85, 20, 25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80],
  ],
])('the successors %j get their overflow ids in hash order', (labels, order) => {
  const [first, ...others] = labels;
  const { before } = fixture({
    body: `%10 = OpLabel %11 = OpIAdd %int %int_1 %int_1 OpSelectionMerge %12 None
      OpSwitch %int_0 %${first} ${others.map((label) => `${label} %${label}`).join(' ')}
      ${labels.map((label) => `%${label} = OpLabel OpBranch %12`).join('\n')}
      %12 = OpLabel OpReturn`,
  });
  const steps = [
    { kind: 'propagate_instruction_down', message: { blockId: 10, phiFreshId: 13, successorIdToFreshId: [] } },
  ];
  const { words } = replay(before, steps);
  const module = readModule(words);
  expect(labels.toSorted((a, b) => module.block(a).first.id - module.block(b).first.id)).toEqual(order);
});
