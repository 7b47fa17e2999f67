import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceBooleanConstantWithConstantBinary } from './replace-boolean-constant-with-constant-binary.ts';

const given = fixture({
  globals: `
    %4 = OpConstantTrue %bool
    %5 = OpConstant %float -1
    %6 = OpConstant %float 0
    %7 = OpConstant %float 0x1p-140
    %8 = OpTypePointer Function %bool`,
  body: `
    %10 = OpLabel
     %9 = OpVariable %8 Function %4
  + %50 = OpFUnordLessThan %bool %5 %6
          OpSelectionMerge %30 None
          OpBranchConditional %false %20 %30
    %20 = OpLabel
          OpBranch %30
    %30 = OpLabel
  - %31 = OpPhi %bool %4 %10 %4 %20
  + %31 = OpPhi %bool %50 %10 %4 %20
          OpReturn`,
});
const message = {
  idUseDescriptor: useAt(4, at(31, Op.Phi), 0),
  lhsId: 5,
  rhsId: 6,
  opcode: Op.FUnordLessThan,
  freshIdForBinaryOperation: 50,
};

test('the comparison for a phi goes at the end of the predecessor', () =>
  expectRewrite(replaceBooleanConstantWithConstantBinary, message, given));

test.each([
  ['not-a-boolean-constant', { idUseDescriptor: useAt(31, at(31, Op.Phi), 0) }],
  ['comparison-differs', { opcode: Op.FOrdGreaterThan }],
  ['comparison-differs', { opcode: Op.SLessThan }],
  ['no-such-use', { idUseDescriptor: useAt(4, at(31, Op.Phi), 1) }],
  ['operand-must-be-constant', { idUseDescriptor: useAt(4, at(9, Op.Variable), 1) }],
])('refuses: %s', (reason, change) =>
  expectRefusal(replaceBooleanConstantWithConstantBinary, { ...message, ...change }, given, reason),
);

test.each([['operand-may-change', { lhsId: 6, rhsId: 7 }]])('is a hazard: %s', (reason, change) =>
  expectHazard(replaceBooleanConstantWithConstantBinary, { ...message, ...change }, given, reason),
);

testGuards(replaceBooleanConstantWithConstantBinary, {
  given: '%11 = OpLogicalNot %bool %true; %5 = OpConstant %float 0; %6 = OpConstant %float 1',
  message: { ...message, idUseDescriptor: useAt('%true', at(11, Op.LogicalNot), 0) },
  refusals: {
    'id-in-use': [{ freshIdForBinaryOperation: 11 }],
    'comparison-differs': [
      '%5 = OpSpecConstant %float 0',
      '%6 = OpConstant %float 0x1p+128',
      '%6 = OpConstant %double 1',
      [
        '%5 = OpSpecConstant %float 0',
        { opcode: Op.ULessThan, idUseDescriptor: useAt('%false', at(11, Op.LogicalNot), 0) },
      ],
      [
        '%6 = OpSpecConstant %float 1; %11 = OpLogicalNot %bool %false',
        { idUseDescriptor: useAt('%false', at(11, Op.LogicalNot), 0) },
      ],
    ],
  },
  hazards: {
    'operand-may-change': ['irrelevant %5'],
    'loses-non-uniform': ['version 1.5; OpCapability ShaderNonUniform; OpDecorate %true NonUniform'],
  },
});

testLaws(replaceBooleanConstantWithConstantBinary);
