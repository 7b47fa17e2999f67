import { test } from 'vitest';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { detourThroughPacking } from './detour-through-packing.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(detourThroughPacking));

testLaws(detourThroughPacking);
