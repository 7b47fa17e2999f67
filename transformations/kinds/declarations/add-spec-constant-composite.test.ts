import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addSpecConstantComposite } from './add-spec-constant-composite.ts';

const given = fixture({
  globals: `
    %pair = OpTypeVector %int 2
    %spec = OpSpecConstant %int 1
  + %50 = OpSpecConstantComposite %pair %spec %int_2`,
  body: `
    %10 = OpLabel
    %local = OpUndef %int
    OpReturn`,
});
const message = { freshId: 50, typeId: given.id('pair'), constituentId: [given.id('spec'), given.id('int_2')] };

test('it is declared last', () => {
  expectRewrite(addSpecConstantComposite, message, given);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['wrong-constituent-count', { constituentId: [] }],
  ['constituent-is-not-constant', { constituentId: [given.id('spec'), given.id('local')] }],
])('refuses: %s', (reason, change) =>
  expectRefusal(addSpecConstantComposite, { ...message, ...change }, given, reason),
);

testLaws(addSpecConstantComposite);
