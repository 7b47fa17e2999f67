import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceConstantWithNull } from './replace-constant-with-null.ts';

const given = fixture({
  globals: `
    %pair = OpTypeStruct %int %float
    %pair_ptr = OpTypePointer Function %pair
    %float_ptr = OpTypePointer Function %float
    %nothing = OpConstantNull %float
    %no_int = OpConstantNull %int
    %negative_zero = OpConstant %float -0.0`,
  body: `
    %10 = OpLabel
    %11 = OpVariable %pair_ptr Function
  - %12 = OpFAdd %float %float_0 %negative_zero
  + %12 = OpFAdd %float %nothing %negative_zero
    %13 = OpAccessChain %int_ptr %11 %int_0
    OpReturn`,
});
const message = { use: useAt(given.id('float_0'), at(12, Op.FAdd), 0), replacementId: given.id('nothing') };

test('only that use changes', () => {
  expectRewrite(replaceConstantWithNull, message, given);
});

test.each([
  ['not-a-null-constant', { replacementId: given.id('float_0') }],
  ['types-differ', { replacementId: given.id('no_int') }],
  ['values-differ', { use: useAt(given.id('negative_zero'), at(12, Op.FAdd), 1) }],
  [
    'operand-cannot-change',
    { use: useAt(given.id('int_0'), at(13, Op.AccessChain), 1), replacementId: given.id('no_int') },
  ],
  ['same-constant', { use: useAt(given.id('nothing'), at(12, Op.FAdd), 0) }],
  ['no-such-use', { use: useAt(given.id('float_0'), at(12, Op.FAdd), 1) }],
])('refuses: %s', (reason, change) => expectRefusal(replaceConstantWithNull, { ...message, ...change }, given, reason));

testLaws(replaceConstantWithNull);
