import { test } from 'vitest';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { detourThroughShuffles } from './detour-through-shuffles.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(detourThroughShuffles));

testLaws(detourThroughShuffles);
