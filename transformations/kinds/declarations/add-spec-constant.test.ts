import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addSpecConstant } from './add-spec-constant.ts';

const given = fixture({
  globals: `
  + %50 = OpSpecConstant %int 7`,
});
const message = { freshId: 50, typeId: given.id('int'), word: [7] };

test('it is declared last', () => {
  expectRewrite(addSpecConstant, message, given);
});

test('a boolean has an opcode of its own', () => {
  expectRewrite(
    addSpecConstant,
    { ...message, typeId: given.id('bool'), word: [0] },
    fixture({ globals: '+ %50 = OpSpecConstantFalse %bool' }),
  );
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['not-a-numeric-type', { typeId: given.id('void') }],
  ['wrong-word-count', { word: [] }],
])('refuses: %s', (reason, change) => expectRefusal(addSpecConstant, { ...message, ...change }, given, reason));

testLaws(addSpecConstant);
