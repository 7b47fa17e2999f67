import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, fixture, useAt } from '../../../test-support/fixture.ts';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { detourThroughWidth } from './detour-through-width.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(detourThroughWidth));

test('a float that only carries bits is not converted, as that may flush a subnormal', () => {
  const given = fixture({
    body: `
      %10 = OpLabel
      %11 = OpBitcast %float %uint_1
      %12 = OpBitcast %uint %11
            OpReturn`,
  });
  const message = { idUseDescriptor: useAt(11, at(12, Op.Bitcast), 0), form: 'wider-float', parameter: [] };
  expectRefusal(detourThroughWidth, { freshIds: [50, 51, 52, 53], ...message }, given, 'form-does-not-suit');
});

testLaws(detourThroughWidth);
