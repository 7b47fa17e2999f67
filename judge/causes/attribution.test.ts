import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildPlantedCompiler } from '../../bench/planted-rules/build.ts';
import { bareCaseOf } from '../../case/reference.ts';
import { readShader } from '../../corpus/shader.ts';
import { scratchFolder } from '../../test-support/cli.ts';
import { writeShader } from '../../test-support/planted-rules.ts';
import { attribute } from './attribution.ts';

const SHIFT = ['OpShiftLeftLogical'];
const moved = (atomic) => ({ names: ['OpStore'], becomes: ['moved'], operands: [], beside: [[atomic]] });
const FILED = [
  { key: 'shifts', patterns: [{ names: SHIFT, becomes: SHIFT, operands: [['a constant'], SHIFT], beside: [] }] },
  { key: 'sinking', patterns: [moved('OpAtomicIAdd'), moved('OpAtomicCompareExchange')] },
];

test('a hit that shows only filed rewrites needs no examining', async () => {
  const folder = scratchFolder();
  const program = buildPlantedCompiler(folder);
  const outputFor = async (words) => {
    writeFileSync(join(folder, 'in.spv'), words);
    execFileSync(program, ['--rules=shift-sum-wraps,store-sinks-past-atomic', 'in.spv', 'out.spv'], { cwd: folder });
    return readFileSync(join(folder, 'out.spv'));
  };
  const causesIn = async (body) => {
    writeShader(folder, 'hit', body, 'shared int cell;');
    const seed = readShader(join(folder, 'hit.spv'));
    const symptom = { kind: 'wrong-result', signature: 'wrong result', generic: true };
    const output = await outputFor(seed.words);
    const shows = async () => true;
    return (await attribute({ case: bareCaseOf(seed), symptom, output, outputFor, shows }, FILED)).causes;
  };
  // The inner shift is left without a use, as it would be if it had been folded.
  expect(await causesIn('row.x = x << 20 << 20;')).toEqual(['shifts']);
  const twoPatterns = 'cell = 1; atomicAdd(cell, 2); memoryBarrier(); cell = 3; atomicCompSwap(cell, 3, 4);';
  expect(await causesIn(`if (i == 0) { ${twoPatterns} row.x = cell; }`)).toEqual(['sinking']);
});
