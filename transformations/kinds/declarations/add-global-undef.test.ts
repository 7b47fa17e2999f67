import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addGlobalUndef } from './add-global-undef.ts';

const given = fixture({
  header: `OpCapability StorageBuffer16BitAccess`,
  globals: `
    %half = OpTypeFloat 16
  + %50 = OpUndef %float`,
});
const message = { freshId: 50, typeId: given.id('float') };

test('it is declared last', () => {
  expectRewrite(addGlobalUndef, message, given);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['pointer-type', { typeId: given.id('int_ptr') }],
  ['not-a-data-type', { typeId: given.id('void') }],
  ['storage-only-type', { typeId: given.id('half') }],
  ['not-a-data-type', { typeId: given.id('void_fn') }],
  ['not-a-data-type', { typeId: given.id('int_0') }],
])('refuses: %s', (reason, change) => expectRefusal(addGlobalUndef, { ...message, ...change }, given, reason));

testLaws(addGlobalUndef);
