import { expect, test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addConstantBoolean } from './add-constant-boolean.ts';

const given = fixture({
  globals: `
  + %50 = OpConstantTrue %bool`,
});
const message = { freshId: 50, isTrue: true, isIrrelevant: true };

test('it may be irrelevant', () => {
  expect(expectRewrite(addConstantBoolean, message, given).facts.isIrrelevant(50)).toBe(true);
});

test('refuses: id-in-use', () =>
  expectRefusal(addConstantBoolean, { ...message, freshId: given.id('int') }, given, 'id-in-use'));

test('refuses: no-boolean-type', () => {
  const bare = fixture({ module: 'OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450' });
  expectRefusal(addConstantBoolean, message, bare, 'no-boolean-type');
});

testLaws(addConstantBoolean);
