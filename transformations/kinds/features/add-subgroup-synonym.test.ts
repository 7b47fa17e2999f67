import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addSubgroupSynonym } from './add-subgroup-synonym.ts';

const message = {
  freshId: 50,
  insertBefore: at(11, Op.Return),
  valueId: 11,
  opcode: Op.GroupNonUniformShuffleXor,
  scopeId: 20,
  constantId: 21,
};
const adding = (capability, instruction, stage = 'GLCompute') =>
  fixture({
    stage,
    header: `+ OpCapability GroupNonUniform\n+ OpCapability ${capability}`,
    globals: '%20 = OpConstant %uint 3 %21 = OpConstant %uint 0 %22 = OpConstant %uint 1',
    body: `
    %10 = OpLabel
    %11 = OpIAdd %int %int_1 %int_2
  + %50 = ${instruction}
          OpReturn`,
  });
const given = adding('GroupNonUniformShuffle', 'OpGroupNonUniformShuffleXor %int %20 %11 %21');

test('a shuffle by 0 is a synonym', () => {
  expect(expectRewrite(addSubgroupSynonym, message, given).facts.synonyms.areCertainlyEqual(11, 50)).toBe(true);
});

test('so is a reduction over clusters of one', () => {
  const clustered = adding('GroupNonUniformClustered', 'OpGroupNonUniformSMin %int %20 ClusteredReduce %11 %22');
  expectRewrite(addSubgroupSynonym, { ...message, opcode: Op.GroupNonUniformSMin, constantId: 22 }, clustered);
});

test.each([
  ['wrong-constant', { constantId: 22 }],
  ['wrong-constant', { scopeId: 22 }],
  ['wrong-type', { opcode: Op.GroupNonUniformLogicalOr }],
  ['id-in-use', { freshId: 11 }],
  ['wrong-constant', { constantId: given.id('int_0') }],
  ['wrong-type', { opcode: Op.GroupNonUniformUMin, constantId: 22 }],
  ['wrong-type', { opcode: Op.GroupNonUniformIAdd, constantId: 22, valueId: given.id('float_1') }],
  ['wrong-type', { opcode: Op.GroupNonUniformIAdd, constantId: 22, valueId: given.id('true') }],
])('refuses: %s', (reason, change) => expectRefusal(addSubgroupSynonym, { ...message, ...change }, given, reason));

test('refuses a fragment shader', () =>
  expectRefusal(addSubgroupSynonym, message, adding('', '', 'Fragment'), 'not-a-compute-shader'));

const holding = (parts) =>
  fixture({
    stage: 'GLCompute',
    header: 'OpCapability Int64',
    globals: '%20 = OpConstant %uint 3 %21 = OpConstant %uint 0 %22 = OpTypeInt 64 1 %23 = OpConstant %22 1',
    functions:
      '%30 = OpFunction %void Pure %void_fn %10 = OpLabel %11 = OpCopyObject %int %int_1 OpReturn OpFunctionEnd',
    ...parts,
  });

test.each([
  ['needs-spirv-1.3', 11, { version: '1.2' }],
  ['cannot-have-synonyms', 20, { facts: [{ blockIsDeadFact: { blockId: 10 } }] }],
  ['cannot-have-synonyms', 11, { facts: [{ idIsIrrelevant: { resultId: 11 } }] }],
  ['wrong-type', 23, {}],
])('refuses: %s, for value %i', (reason, valueId, parts) =>
  expectRefusal(addSubgroupSynonym, { ...message, valueId }, holding(parts), reason),
);

test('hazard: breaks-function-control', () =>
  expectHazard(addSubgroupSynonym, message, holding(), 'breaks-function-control'));

testLaws(addSubgroupSynonym);
