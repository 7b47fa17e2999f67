import { test } from 'vitest';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceConstantWithOpaqueValue } from './replace-constant-with-opaque-value.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(replaceConstantWithOpaqueValue));

testLaws(replaceConstantWithOpaqueValue);
