import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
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
])('refuses: %s', (reason, change) => expectRefusal(addSubgroupSynonym, { ...message, ...change }, given, reason));

test('refuses a fragment shader', () =>
  expectRefusal(addSubgroupSynonym, message, adding('', '', 'Fragment'), 'not-a-compute-shader'));

testLaws(addSubgroupSynonym);
