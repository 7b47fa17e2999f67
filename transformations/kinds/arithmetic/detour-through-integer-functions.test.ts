import { test } from 'vitest';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { detourThroughIntegerFunctions } from './detour-through-integer-functions.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(detourThroughIntegerFunctions));

testLaws(detourThroughIntegerFunctions);
