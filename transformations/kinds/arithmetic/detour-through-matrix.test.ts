import { test } from 'vitest';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { detourThroughMatrix } from './detour-through-matrix.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(detourThroughMatrix));

testLaws(detourThroughMatrix);
