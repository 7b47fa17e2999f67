import { test } from 'vitest';
import { StorageClass } from '../../../spirv/enums.generated.ts';
import { expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceCopyObjectWithStoreLoad } from './replace-copy-object-with-store-load.ts';

const given = fixture({
  annotations: `
  - OpName %12 "copy"
    OpDecorate %14 RelaxedPrecision`,
  body: `
    %10 = OpLabel
  + %50 = OpVariable %int_ptr Function %int_0
    %11 = OpVariable %int_ptr Function
  - %12 = OpCopyObject %int %int_2
  + OpStore %50 %int_2
  + %12 = OpLoad %int %50
    %13 = OpCopyObject %int_ptr %11
    %14 = OpCopyObject %int %12
    OpReturn`,
});
const message = {
  copyObjectResultId: 12,
  freshVariableId: 50,
  variableStorageClass: StorageClass.Function,
  variableInitializerId: given.id('int_0'),
};

test('the load takes the id of the copy, but not its name', () => {
  expectRewrite(replaceCopyObjectWithStoreLoad, message, given);
});

test.each([
  ['id-in-use', { freshVariableId: 11 }],
  ['not-a-copy', { copyObjectResultId: 11 }],
  ['copy-of-pointer', { copyObjectResultId: 13 }],
  ['no-pointer-type', { variableStorageClass: StorageClass.Private }],
])('refuses: %s', (reason, change) =>
  expectRefusal(replaceCopyObjectWithStoreLoad, { ...message, ...change }, given, reason),
);

test('hazard: drops-decorations', () =>
  expectHazard(replaceCopyObjectWithStoreLoad, { ...message, copyObjectResultId: 14 }, given, 'drops-decorations'));

testGuards(replaceCopyObjectWithStoreLoad, {
  given: '%12 = OpCopyObject %int %int_1; %Function_int',
  message: { ...message, variableInitializerId: '%null_int' },
  hazards: {
    'type-does-not-suit-a-variable': [
      ['%12 = OpCopyObject %strided %null_strided; %Function_strided', { variableInitializerId: '%null_strided' }],
    ],
  },
});

testLaws(replaceCopyObjectWithStoreLoad);
