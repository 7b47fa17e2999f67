import { test } from 'vitest';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { detourThroughBitFields } from './detour-through-bit-fields.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(detourThroughBitFields));

testLaws(detourThroughBitFields);
