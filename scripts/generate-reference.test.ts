import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { kindInfos } from '../proto/schema.ts';
import { transformations } from '../transformations/registry.ts';
import { referencePath, referenceText } from './generate-reference.ts';

test('every kind of the schema is built, once', () => {
  expect(transformations.map(({ kind }) => kind).sort()).toEqual(kindInfos.map(({ kind }) => kind).sort());
});

test('the reference is current; `npm run docs` refreshes it', () => {
  expect(readFileSync(referencePath, 'utf8')).toBe(referenceText());
});
