import { test } from 'vitest';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { detourThroughBooleanAlgebra } from './detour-through-boolean-algebra.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(detourThroughBooleanAlgebra));

testLaws(detourThroughBooleanAlgebra);
