import { test } from 'vitest';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { detourThroughAggregate } from './detour-through-aggregate.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(detourThroughAggregate));

testLaws(detourThroughAggregate);
