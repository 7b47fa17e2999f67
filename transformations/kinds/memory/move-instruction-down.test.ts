import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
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

testLaws(moveInstructionDown);
