import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { detourThroughSignedness } from './detour-through-signedness.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(detourThroughSignedness));

const given = fixture({
  body: `
    %10 = OpLabel
     %9 = OpVariable %int_ptr Function %int_1
    %11 = OpLoad %int %9
  + %51 = OpSNegate %uint %11
  + %53 = OpSNegate %int %51
          OpSelectionMerge %30 None
          OpBranchConditional %true %30 %40
    %20 = OpLabel
    %21 = OpCopyObject %int %11
          OpUnreachable
    %40 = OpLabel
          OpBranch %30
    %30 = OpLabel
  - %31 = OpPhi %int %11 %10 %11 %40
  + %31 = OpPhi %int %53 %10 %11 %40
          OpReturn`,
});
const message = {
  idUseDescriptor: useAt(11, at(31, Op.Phi), 0),
  form: 'involution',
  parameter: [],
  freshIds: [50, 51, 52, 53],
};

test('a detour for a phi ends its predecessor, and makes a synonym', () => {
  expect(expectRewrite(detourThroughSignedness, message, given).facts.synonyms.areCertainlyEqual(53, 11)).toBe(true);
});

test.each([
  ['no-such-use', { idUseDescriptor: useAt(11, at(31, Op.Phi), 1) }],
  ['not-plain-data', { idUseDescriptor: useAt(9, at(11, Op.Load), 0) }],
  ['unreachable', { idUseDescriptor: useAt(11, at(21, Op.CopyObject), 0) }],
  ['form-does-not-suit', { form: 'toString' }],
  ['wrong-id-count', { freshIds: [50, 51, 52] }],
  ['id-in-use', { freshIds: [50, 51, 52, 11] }],
])('refuses: %s', (reason, change) => expectRefusal(detourThroughSignedness, { ...message, ...change }, given, reason));

testLaws(detourThroughSignedness);
