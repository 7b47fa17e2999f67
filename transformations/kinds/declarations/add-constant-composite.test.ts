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

const odd = fixture({
  header: 'OpCapability BFloat16TypeKHR OpExtension "SPV_KHR_bfloat16"',
  annotations: 'OpDecorate %2 Block OpDecorate %3 SpecId 0',
  globals: `
    %2 = OpTypeStruct %int
    %3 = OpSpecConstant %int 1 %4 = OpTypeArray %int %3
    %5 = OpConstant %int 70000 %6 = OpTypeArray %int %5
    %7 = OpTypeFloat 16 BFloat16KHR %8 = OpTypeStruct %7 %9 = OpConstantNull %7
    %12 = OpTypeStruct %int`,
  body: '%10 = OpLabel %11 = OpUndef %int OpReturn',
  facts: [{ idIsIrrelevant: { resultId: 5 } }],
});

test.each([
  ['not-a-composite-type', 2, [5]],
  ['wrong-constituent-count', 4, []],
  ['wrong-constituent-count', 6, new Array(70_000).fill(5)],
  ['storage-only-type', 8, [9]],
  ['wrong-constituent-type', 12, [99]],
  ['constituent-is-not-constant', 12, [11]],
])('refuses: %s, for type %i', (reason, typeId, constituentId) =>
  expectRefusal(addConstantComposite, { ...message, typeId, constituentId }, odd, reason),
);

test('an irrelevant constituent has no fixed value', () =>
  expectHazard(
    addConstantComposite,
    { freshId: 50, typeId: 12, constituentId: [5], isIrrelevant: false },
    odd,
    'constituent-has-no-fixed-value',
  ));

testLaws(addConstantComposite);
