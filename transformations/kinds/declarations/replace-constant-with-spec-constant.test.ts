import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceConstantWithSpecConstant } from './replace-constant-with-spec-constant.ts';

const through = (tree: string) =>
  fixture({
    annotations: 'OpDecorate %open SpecId 0',
    globals: `
    %pair = OpTypeVector %int 2
    %minus_3 = OpSpecConstant %int -3
    %open = OpSpecConstant %int 2
    %both = OpSpecConstantComposite %pair %minus_3 %int_2
    %less = OpSpecConstantOp %bool SLessThan %minus_3 %int_0
    ${tree}`,
    body: `
    %10 = OpLabel
  - %11 = OpIAdd %int %int_1 %int_2
  + %11 = OpIAdd %int %int_1 %6
    OpReturn`,
  });
const given = through('%6 = OpSpecConstantOp %int SMod %minus_3 %int_2');
const message = { use: useAt(given.id('int_2'), at(11, Op.IAdd), 1), replacementId: 6 };

test.each([
  '%6 = OpSpecConstant %int 2',
  '%6 = OpSpecConstantOp %int Not %minus_3',
  '%6 = OpSpecConstantOp %int Select %less %int_2 %minus_3',
  '%5 = OpSpecConstantOp %pair VectorShuffle %both %both 3 0\n%6 = OpSpecConstantOp %int CompositeExtract %5 0',
  '%4 = OpSpecConstantOp %pair CompositeInsert %int_1 %both 1\n%5 = OpSpecConstantOp %pair IAdd %4 %4\n%6 = OpSpecConstantOp %int CompositeExtract %5 1',
])('%j gives 2', (tree) => {
  expectRewrite(replaceConstantWithSpecConstant, message, through(tree));
});

test.each([
  ['not-a-spec-constant', { replacementId: given.id('int_2') }],
  ['values-differ', { replacementId: given.id('minus_3') }],
  ['value-unknown', { replacementId: given.id('open') }],
  ['value-unknown', { replacementId: 6 }],
])('refuses: %s', (reason, change) =>
  expectRefusal(replaceConstantWithSpecConstant, { ...message, ...change }, given, reason),
);

testLaws(replaceConstantWithSpecConstant);
