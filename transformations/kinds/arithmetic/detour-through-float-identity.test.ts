import { test } from 'vitest';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { detourThroughFloatIdentity } from './detour-through-float-identity.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(detourThroughFloatIdentity));

testLaws(detourThroughFloatIdentity);
