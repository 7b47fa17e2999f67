import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { copyPointerAtUse } from './copy-pointer-at-use.ts';

const through = (opcode: string) =>
  fixture({
    body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function
  - OpStore %11 %int_1
  + %50 = ${opcode} %int_ptr %11
  + OpStore %50 %int_1
    OpReturn`,
  });
const given = through('OpCopyObject');
const message = { use: useAt(11, at(11, Op.Store), 0), freshId: 50, opcode: Op.CopyObject };

test('through a copy', () => {
  expectRewrite(copyPointerAtUse, message, given);
});

test('through a chain with no index', () => {
  expectRewrite(copyPointerAtUse, { ...message, opcode: Op.AccessChain }, through('OpAccessChain'));
});

test.each([
  ['id-in-use', { freshId: 11 }],
  ['not-a-copying-opcode', { opcode: Op.Load }],
  ['not-a-dereference', { use: useAt(given.id('int_1'), at(11, Op.Store), 1) }],
])('refuses: %s', (reason, change) => expectRefusal(copyPointerAtUse, { ...message, ...change }, given, reason));

testGuards(copyPointerAtUse, {
  given: '%11 = OpCopyObject %Workgroup_int %var_Workgroup_int; %12 = OpAtomicIAdd %int %11 %uint_2 %uint_0 %int_1',
  message: { ...message, use: useAt(11, at(12, Op.AtomicIAdd), 0) },
  refusals: {
    'not-a-dereference': [
      'OpCapability VariablePointers; %11 = OpConstantNull %Workgroup_int',
      { use: useAt(11, at(12, Op.Load), 0) },
      '%11 = OpImageTexelPointer %Image_int %var_UniformConstant_image %null_int2 %uint_0',
      'version 1.5; OpCapability ShaderNonUniform; OpDecorate %11 NonUniform',
      [
        '%11 = OpVariable %Private_int Private; %12 = OpFunctionCall %void %takes_Private_int %11',
        { use: useAt(11, at(12, Op.FunctionCall), 1) },
      ],
      ['%12 = OpCopyObject %Workgroup_int %11', { use: useAt(11, at(12, Op.CopyObject), 0) }],
      [
        'OpCapability VariablePointers; OpStore %var_Function_Workgroup_int %11',
        { use: useAt(11, at(12, Op.Store), 1) },
      ],
    ],
  },
});

testLaws(copyPointerAtUse);
