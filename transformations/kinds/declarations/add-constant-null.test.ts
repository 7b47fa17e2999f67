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
])('refuses: %s', (reason, change) => expectRefusal(addConstantNull, { ...message, ...change }, given, reason));

testLaws(addConstantNull);
