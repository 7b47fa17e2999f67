import { test } from 'vitest';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { detourThroughSelect } from './detour-through-select.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(detourThroughSelect));

testLaws(detourThroughSelect);
