import { expect, test } from 'vitest';
import { Excerpt } from './excerpt.ts';

const EDGE = 32 * 1024;

function excerptOf(text: string): string {
  const excerpt = new Excerpt();
  excerpt.add(Buffer.from(text));
  return excerpt.toString();
}

test('no part of a line that a cut runs through is kept', () => {
  const filler = '\n'.repeat(EDGE - 5);
  expect(excerptOf(`${filler}top secret\n${filler}top secret${filler}`).trim()).toMatch(/^\[\d+ bytes left out\]$/);
});

test('of one endless line, whole words are kept', () => {
  expect(excerptOf('secret '.repeat(EDGE))).toMatch(/^secret( secret)+\n\[\d+ bytes left out\]\n(secret )+$/);
});

test('a text that fits comes back whole, whatever stands at its middle', () => {
  const text = `${'.'.repeat(EDGE - 1)}é.`;
  expect(excerptOf(text)).toBe(text);
});
