import { test } from 'vitest';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { detourThroughWidth } from './detour-through-width.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(detourThroughWidth));

testLaws(detourThroughWidth);
