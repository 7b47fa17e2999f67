import { test } from 'vitest';
import { MemoryAccess, Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { setMemoryOperandsMask } from './set-memory-operands-mask.ts';

const withCopy = (version: string, lines: string) =>
  fixture({
    version,
    body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function
    %12 = OpVariable %int_ptr Function
    ${lines}
    %14 = OpLoad %int %11 Volatile
    OpCopyMemory %12 %11 Aligned 4
    OpReturn`,
  });
const given = withCopy('1.3', '- %13 = OpLoad %int %11 Aligned 4\n+ %13 = OpLoad %int %11 Volatile|Aligned 4');
const message = {
  memoryAccessInstruction: at(13, Op.Load),
  memoryOperandsMask: MemoryAccess.Volatile | MemoryAccess.Aligned,
  memoryOperandsMaskIndex: 0,
};
const second = {
  memoryAccessInstruction: at(14, Op.CopyMemory),
  memoryOperandsMask: MemoryAccess.Nontemporal,
  memoryOperandsMaskIndex: 1,
};

test('other bits and their literals stay', () => {
  expectRewrite(setMemoryOperandsMask, message, given);
});

test('a second mask gets a first one before it', () => {
  expectRewrite(
    setMemoryOperandsMask,
    { ...second, memoryAccessInstruction: at(12, Op.CopyMemory) },
    withCopy('1.4', '- OpCopyMemory %11 %12\n+ OpCopyMemory %11 %12 None Nontemporal'),
  );
});

test('a second mask takes the source from the first', () =>
  expectHazard(setMemoryOperandsMask, second, withCopy('1.4', ''), 'source-loses-memory-operands'));

test.each([
  ['not-a-memory-access', { memoryAccessInstruction: at(11, Op.Variable) }],
  ['no-second-mask', { ...second }],
  ['drops-volatile', { memoryAccessInstruction: at(14, Op.Load), memoryOperandsMask: 0 }],
  ['changes-other-bits', { memoryOperandsMask: MemoryAccess.Volatile }],
])('refuses: %s', (reason, change) => expectRefusal(setMemoryOperandsMask, { ...message, ...change }, given, reason));

testGuards(setMemoryOperandsMask, {
  given:
    'version 1.5; %11 = OpVariable %Workgroup_int Workgroup; %12 = OpVariable %Workgroup_int Workgroup; OpCopyMemory %11 %12',
  message: { ...second, memoryAccessInstruction: at(10, Op.CopyMemory) },
  refusals: {
    'not-a-memory-access': [{ memoryAccessInstruction: at(77, Op.Load) }],
    'no-second-mask': [
      ['%13 = OpLoad %int %11', { memoryAccessInstruction: at(13, Op.Load) }],
      ['%13 = OpLoad %int %11 None', { memoryAccessInstruction: at(13, Op.Load), memoryOperandsMaskIndex: 2 }],
    ],
    'source-needs-its-operands': [
      'OpCapability VulkanMemoryModel; OpMemoryModel Logical Vulkan; OpCopyMemory %11 %12 MakePointerVisible|NonPrivatePointer %uint_2',
      '%12 = OpConvertUToPtr %PhysicalStorageBuffer_int %ulong_0; OpCopyMemory %11 %12 Aligned 4',
    ],
  },
});

testLaws(setMemoryOperandsMask);
