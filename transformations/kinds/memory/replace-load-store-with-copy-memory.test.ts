import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceLoadStoreWithCopyMemory } from './replace-load-store-with-copy-memory.ts';

const copying = ({ read = '', between = '', write = '', masks = '' }) =>
  fixture({
    version: '1.4',
    body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function
    %12 = OpVariable %int_ptr Function
    %13 = OpLoad %int %11 ${read}
    ${between}
    %14 = OpIAdd %int %13 %13
  - OpStore %12 %13 ${write}
  + OpCopyMemory %12 %11 ${masks}
    OpStore %12 %14
    OpReturn`,
    globals: '%setter_fn = OpTypeFunction %void %int_ptr',
    functions: `
    %setter = OpFunction %void None %setter_fn
    %40 = OpFunctionParameter %int_ptr
    %41 = OpLabel
    OpStore %40 %int_1
    OpReturn
    OpFunctionEnd`,
  });
const given = copying({});
const message = { loadInstructionDescriptor: at(13, Op.Load), storeInstructionDescriptor: at(14, Op.Store) };

test('the load stays', () => {
  expectRewrite(replaceLoadStoreWithCopyMemory, message, given);
});

test('memory operands are kept on request', () => {
  expectRewrite(
    replaceLoadStoreWithCopyMemory,
    { ...message, keepMemoryOperands: true },
    copying({ write: 'Volatile', masks: 'Volatile None' }),
  );
});

test('refuses: not-a-load-and-its-store', () =>
  expectRefusal(
    replaceLoadStoreWithCopyMemory,
    { ...message, storeInstructionDescriptor: at(14, Op.Store, 1) },
    given,
    'not-a-load-and-its-store',
  ));

test.each([
  ['memory-is-written-between', { between: 'OpStore %11 %int_1' }],
  ['memory-operands-do-not-join', { write: 'Aligned 4' }],
])('refuses: %s', (reason, parts) =>
  expectRefusal(replaceLoadStoreWithCopyMemory, { ...message, keepMemoryOperands: true }, copying(parts), reason),
);

test.each([
  ['source-may-change', { between: '%20 = OpFunctionCall %void %setter %11' }],
  ['repeats-ordered-read', { read: 'Volatile' }],
  ['drops-memory-operands', { write: 'Volatile' }],
])('hazard: %s', (reason, parts) => expectHazard(replaceLoadStoreWithCopyMemory, message, copying(parts), reason));

testLaws(replaceLoadStoreWithCopyMemory);
