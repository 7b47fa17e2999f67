import { test } from 'vitest';
import { StorageClass } from '../../../spirv/enums.generated.ts';
import { expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addTypePointer } from './add-type-pointer.ts';

const given = fixture({
  globals: `
  + %50 = OpTypePointer Function %int`,
});
const message = { freshId: 50, storageClass: StorageClass.Function, baseTypeId: given.id('int') };

test('it may repeat another', () => {
  expectRewrite(addTypePointer, message, given);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['not-a-data-type', { baseTypeId: given.id('int_0') }],
  ['storage-class-not-allowed', { storageClass: StorageClass.Generic }],
  ['not-a-data-type', { baseTypeId: given.id('void_fn') }],
  ['storage-class-not-allowed', { storageClass: StorageClass.AtomicCounter }],
  ['storage-class-not-allowed', { storageClass: StorageClass.PhysicalStorageBuffer }],
])('refuses: %s', (reason, change) => expectRefusal(addTypePointer, { ...message, ...change }, given, reason));

test.each([['storage-class-not-in-vulkan', { storageClass: StorageClass.CrossWorkgroup }]])(
  'hazard: %s',
  (reason, change) => expectHazard(addTypePointer, { ...message, ...change }, given, reason),
);

test('before SPIR-V 1.3, StorageBuffer needs an extension', () =>
  expectRefusal(
    addTypePointer,
    { ...message, storageClass: StorageClass.StorageBuffer },
    fixture({ version: '1.0' }),
    'storage-class-not-allowed',
  ));

testLaws(addTypePointer);
