import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceCopyMemoryWithLoadStore } from './replace-copy-memory-with-load-store.ts';

const copying = (operands: string, read: string, write: string) =>
  fixture({
    version: '1.4',
    body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function
    %12 = OpVariable %int_ptr Function
  - OpCopyMemory %11 %12 ${operands}
  + %50 = OpLoad %int %12 ${read}
  + OpStore %11 %50 ${write}
    OpReturn`,
  });
const given = copying('Nontemporal', '', '');
const message = { freshId: 50, copyMemoryInstructionDescriptor: at(12, Op.CopyMemory) };

test('a hint is dropped', () => {
  expectRewrite(replaceCopyMemoryWithLoadStore, message, given);
});

test.each([
  ['Volatile|Aligned 4', 'Volatile|Aligned 4', 'Volatile|Aligned 4'],
  ['Aligned 4 Volatile', 'Volatile', 'Aligned 4'],
])('%s is kept on request, and otherwise a hazard', (operands, read, write) => {
  expectRewrite(
    replaceCopyMemoryWithLoadStore,
    { ...message, keepMemoryOperands: true },
    copying(operands, read, write),
  );
  expectHazard(replaceCopyMemoryWithLoadStore, message, copying(operands, read, write), 'drops-memory-operands');
});

test.each([
  ['id-in-use', { freshId: 11 }],
  ['not-a-copy', { copyMemoryInstructionDescriptor: at(12, Op.Return) }],
])('refuses: %s', (reason, change) =>
  expectRefusal(replaceCopyMemoryWithLoadStore, { ...message, ...change }, given, reason),
);

const ADDRESS = 'OpConvertUToPtr %PhysicalStorageBuffer_int %ulong_0; OpCopyMemory %11 %12 Aligned 4';

testGuards(replaceCopyMemoryWithLoadStore, {
  given: '%11 = OpVariable %Function_int Function; %12 = OpVariable %Function_int Function; OpCopyMemory %11 %12',
  message: { ...message, copyMemoryInstructionDescriptor: at(10, Op.CopyMemory) },
  refusals: {
    'not-loadable': [
      'OpCapability VariablePointers; %11 = OpConstantNull %Workgroup_int',
      'OpCapability VariablePointers; %12 = OpConstantNull %Workgroup_int',
      '%11 = OpVariable %StorageBuffer_block_list StorageBuffer; %12 = OpCopyObject %StorageBuffer_block_list %11',
    ],
    'needs-alignment': [`%11 = ${ADDRESS}`, `%12 = ${ADDRESS}`],
  },
  hazards: {
    'not-plain-data': [
      '%11 = OpVariable %Function_sampler Function; %12 = OpVariable %UniformConstant_sampler UniformConstant',
    ],
  },
});

testLaws(replaceCopyMemoryWithLoadStore);
