import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addConstantNull } from './add-constant-null.ts';

const given = fixture({
  header: `OpCapability StorageBuffer16BitAccess`,
  globals: `
    %half = OpTypeFloat 16
  + %50 = OpConstantNull %float`,
});
const message = { freshId: 50, typeId: given.id('float') };

test('it is declared last', () => {
  expectRewrite(addConstantNull, message, given);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['type-has-no-null', { typeId: given.id('int_ptr') }],
  ['type-has-no-null', { typeId: given.id('void') }],
  ['storage-only-type', { typeId: given.id('half') }],
  ['type-has-no-null', { typeId: 99 }],
])('refuses: %s', (reason, change) => expectRefusal(addConstantNull, { ...message, ...change }, given, reason));

test.each([
  ['VariablePointers', 'Function'],
  ['VariablePointersStorageBuffer', 'Workgroup'],
])('with %s, a member that points to %s memory has no null', (capability, storageClass) => {
  const globals = `%2 = OpTypePointer ${storageClass} %int %3 = OpTypeStruct %2`;
  expectRefusal(
    addConstantNull,
    { freshId: 50, typeId: 3 },
    fixture({ header: `OpCapability ${capability}`, globals }),
    'type-has-no-null',
  );
});

test.each([2, 3])('without variable pointers, a pointer to a buffer has no null: type %i', (typeId) => {
  const globals = '%2 = OpTypePointer StorageBuffer %int %3 = OpTypeStruct %2';
  expectRefusal(addConstantNull, { freshId: 50, typeId }, fixture({ globals }), 'type-has-no-null');
});

testLaws(addConstantNull);
