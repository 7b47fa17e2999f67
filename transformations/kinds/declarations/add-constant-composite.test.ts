import { expect, test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addConstantComposite } from './add-constant-composite.ts';

const given = fixture({
  globals: `
    %pair = OpTypeStruct %int %float
    %spec = OpSpecConstant %int 1
    %undefined = OpUndef %int
  + %50 = OpConstantComposite %pair %int_1 %float_1`,
});
const message = {
  freshId: 50,
  typeId: given.id('pair'),
  constituentId: [given.id('int_1'), given.id('float_1')],
  isIrrelevant: true,
};

test('it may be irrelevant', () => {
  expect(expectRewrite(addConstantComposite, message, given).facts.isIrrelevant(50)).toBe(true);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['not-a-composite-type', { typeId: given.id('int') }],
  ['wrong-constituent-count', { constituentId: [given.id('int_1')] }],
  ['wrong-constituent-type', { constituentId: [given.id('int_1'), given.id('int_1')] }],
  ['constituent-is-not-constant', { constituentId: [given.id('spec'), given.id('float_1')] }],
])('refuses: %s', (reason, change) => expectRefusal(addConstantComposite, { ...message, ...change }, given, reason));

test('hazard: constituent-has-no-fixed-value', () =>
  expectHazard(
    addConstantComposite,
    { ...message, constituentId: [given.id('undefined'), given.id('float_1')], isIrrelevant: false },
    given,
    'constituent-has-no-fixed-value',
  ));

testLaws(addConstantComposite);
