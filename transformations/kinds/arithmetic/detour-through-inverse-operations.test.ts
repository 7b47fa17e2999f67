import { test } from 'vitest';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { detourThroughInverseOperations } from './detour-through-inverse-operations.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(detourThroughInverseOperations));

testLaws(detourThroughInverseOperations);
