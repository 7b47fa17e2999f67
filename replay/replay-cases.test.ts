import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readShader } from '../corpus/shader.ts';
import { decodeSequence, encodeSequence } from '../proto/binary-codec.ts';
import { dataFolder } from '../test-support/samples.ts';
import { replay } from './replayer.ts';

const folder = join(dataFolder, 'replay-cases');
const manifest = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
const sha256 = (data) => createHash('sha256').update(data).digest('hex');

test.each(manifest)('$case gives the bytes that spirv-fuzz gives', (expected) => {
  const seed = readShader(join(folder, expected.seed));
  const { entries } = decodeSequence(readFileSync(join(folder, expected.case)));
  const { words, applied, skipped } = replay(seed, entries);
  expect(
    skipped.map(({ index }) => index),
    JSON.stringify(skipped.filter(({ index }) => !expected.skipped.includes(index))[0]),
  ).toEqual(expected.skipped);
  expect(sha256(words)).toBe(expected.sha256);
  expect(sha256(encodeSequence({ entries: applied }))).toBe(expected.appliedSha256);
  for (const [range, hash] of Object.entries(expected.checkpoints ?? {}).slice(0, 1)) {
    expect(sha256(replay(seed, entries, { range: Number(range) }).words)).toBe(hash);
  }
});
