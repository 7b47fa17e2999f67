import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceConstantWithUniform } from './replace-constant-with-uniform.ts';

const element = { descriptorSet: 0, binding: 0, index: [0] };
const withBody = (body: string) =>
  fixture({
    facts: [{ constantUniformFact: { uniformBufferElementDescriptor: element, constantWord: [2] } }],
    annotations: `
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0`,
    globals: `
    %block = OpTypeStruct %int
    %block_ptr = OpTypePointer Uniform %block
    %member_ptr = OpTypePointer Uniform %int
    %buffer = OpVariable %block_ptr Uniform`,
    body,
  });
const LOAD = `
  + %50 = OpAccessChain %member_ptr %buffer %int_0
  + %51 = OpLoad %int %50`;
const given = withBody(`
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function %int_2
    ${LOAD}
    OpBranch %20
    %20 = OpLabel
  - %21 = OpPhi %int %int_2 %10
  + %21 = OpPhi %int %51 %10
    %22 = OpIAdd %int %21 %int_1
    OpReturn`);
const two = given.id('int_2');
const message = {
  idUseDescriptor: useAt(two, at(21, Op.Phi), 0),
  uniformDescriptor: element,
  freshIdForAccessChain: 50,
  freshIdForLoad: 51,
};

test('the load for a phi goes in the predecessor', () => {
  expectRewrite(replaceConstantWithUniform, message, given);
});

test('only on request does the load go before a merge instruction', () => {
  const header = withBody(`
    %10 = OpLabel
    ${LOAD}
    OpSelectionMerge %20 None
  - OpSwitch %int_2 %20
  + OpSwitch %51 %20
    %20 = OpLabel
    OpReturn`);
  const selector = { ...message, idUseDescriptor: useAt(two, at(10, Op.Switch), 0) };
  expectRefusal(replaceConstantWithUniform, selector, header, 'no-insertion-point');
  expectRewrite(replaceConstantWithUniform, { ...selector, mayPrecedeMerge: true }, header);
});

test.each([
  ['id-in-use', { freshIdForLoad: 50 }],
  ['uniform-unknown', { uniformDescriptor: { ...element, binding: 1 } }],
  ['values-differ', { idUseDescriptor: useAt(given.id('int_1'), at(22, Op.IAdd), 1) }],
  ['no-such-use', { idUseDescriptor: useAt(two, at(22, Op.IAdd), 1) }],
  ['operand-must-be-constant', { idUseDescriptor: useAt(two, at(11, Op.Variable), 1) }],
])('refuses: %s', (reason, change) =>
  expectRefusal(replaceConstantWithUniform, { ...message, ...change }, given, reason),
);

testGuards(replaceConstantWithUniform, {
  given: `%4 = OpVariable %Uniform_block_int Uniform; OpDecorate %4 DescriptorSet 0 OpDecorate %4 Binding 0;
    %Uniform_int; %int_0; %5 = OpConstant %int 2; %11 = OpSNegate %int %5`,
  facts: [{ constantUniformFact: { uniformBufferElementDescriptor: element, constantWord: [2] } }],
  message: { ...message, idUseDescriptor: useAt(5, at(11, Op.SNegate), 0) },
  refusals: {
    'values-differ': ['%5 = OpSpecConstant %int 2', '%5 = OpConstant %uint 2'],
    'no-pointer-type': ['-%Uniform_int', 'OpDecorate %Uniform_int ArrayStride 4'],
    'no-index-constant': ['-%int_0'],
  },
  hazards: {
    'operand-not-known-to-be-replaceable': [
      [
        '%11 = OpAccessChain %UniformConstant_sampler %var_UniformConstant_array3_sampler %5',
        { idUseDescriptor: useAt(5, at(11, Op.AccessChain), 1) },
      ],
    ],
    'breaks-function-control': ['%main = OpFunction %void Const %void_fn'],
    'buffer-may-be-written': [
      '%block_int = OpTypeStruct %int; OpDecorate %block_int BufferBlock; OpMemberDecorate %block_int 0 Offset 0',
    ],
  },
});

testLaws(replaceConstantWithUniform);
