import { expect, test } from 'vitest';
import { SynonymType } from '../../../proto/messages.generated.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { END } from '../../../test-support/sketch.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { addSynonym } from './add-synonym.ts';

const withSynonym = (line, header = '') =>
  fixture({
    version: '1.4',
    header,
    annotations: 'OpDecorate %12 RelaxedPrecision',
    globals: '%5 = OpConstant %float -0.0',
    body: `
      %10 = OpLabel
      %11 = OpFNegate %float %float_1
      %12 = OpSNegate %int %int_1
    + %50 = ${line}
            OpReturn`,
  });
const given = withSynonym('OpCopyObject %float %11');
const message = {
  resultId: 11,
  synonymType: SynonymType.COPY_OBJECT,
  synonymFreshId: 50,
  insertBefore: at(12, Op.Return),
};

test.each([
  ['OpCopyObject %float %11', {}, true],
  ['OpFMul %float %11 %float_1', { synonymType: SynonymType.MUL_ONE }, true],
  ['OpFAdd %float %11 %float_0', { synonymType: SynonymType.ADD_ZERO }, false],
  ['OpFAdd %float %11 %5', { synonymType: SynonymType.ADD_ZERO, addNegativeZero: true }, true],
  ['OpBitwiseXor %int %12 %int_0', { synonymType: SynonymType.BITWISE_XOR, resultId: 12, allowDecorated: true }, true],
])('writes %s', (line, change, isCertain) => {
  const step = { ...message, ...change };
  const { synonyms } = expectRewrite(addSynonym, step, withSynonym(line)).facts;
  expect(synonyms.areSynonymous(datum(50), datum(step.resultId))).toBe(true);
  expect(synonyms.areCertainlyEqual(50, step.resultId)).toBe(isCertain);
});

test('float arithmetic is not certain under float controls', () => {
  const strict = withSynonym('OpFMul %float %11 %float_1', 'OpCapability DenormPreserve');
  const { facts } = expectRewrite(addSynonym, { ...message, synonymType: SynonymType.MUL_ONE }, strict);
  expect(facts.synonyms.areCertainlyEqual(50, 11)).toBe(false);
});

test.each([
  ['cannot-have-synonyms', { resultId: 12 }],
  ['wrong-type', { synonymType: SynonymType.LOGICAL_OR }],
  ['operand-not-available', { insertBefore: at(11, Op.FNegate) }],
])('refuses: %s', (reason, change) => expectRefusal(addSynonym, { ...message, ...change }, given, reason));

test('a copy of a pointer to a texel is a hazard', () => {
  const image = fixture({
    globals: `
      %image = OpTypeImage %int 2D 0 0 0 2 R32i
      %image_ptr = OpTypePointer UniformConstant %image
      %texel_ptr = OpTypePointer Image %int
      %picture = OpVariable %image_ptr UniformConstant
      %point = OpTypeVector %int 2
      %origin = OpConstantNull %point`,
    body: `
      %10 = OpLabel
      %11 = OpImageTexelPointer %texel_ptr %picture %origin %uint_0
      OpReturn`,
  });
  expectHazard(addSynonym, { ...message, insertBefore: at(11, Op.Return) }, image, 'special-memory');
});

const SAMPLED = '%11 = OpSampledImage %sampled %undef_texture %undef_sampler';

testGuards(addSynonym, {
  given: '%11 = OpCopyObject %int %int_2',
  message: { ...message, insertBefore: END },
  refusals: {
    'dead-block': ['dead block'],
    'parts-sampled-image-from-use': [`${SAMPLED}; OpBranch %20 %20 = OpLabel`],
    'cannot-have-synonyms': [
      { resultId: '%undef_int' },
      { resultId: '%null_int' },
      'irrelevant %11',
      SAMPLED,
      '%11 = OpFunctionCall %void %callee',
    ],
    'constant-not-declared': [
      { resultId: '%true', synonymType: SynonymType.LOGICAL_OR },
      ['%int_0; %11 = OpCopyObject %int2 %null_int2', { synonymType: SynonymType.ADD_ZERO }],
      { synonymType: SynonymType.ADD_ZERO },
    ],
  },
  hazards: { 'not-plain-data': ['%11 = OpLoad %sampler %var_UniformConstant_sampler'] },
});

testLaws(addSynonym);
