// Where generation spends its time: for each kind, its proposals, how many succeed, and the cost of an entry.
// Usage: npx tsx bench/kinds.ts [VARIANTS]
import { join } from 'node:path';
import { readDonors } from '../corpus/donors.ts';
import { listShaders, readShader } from '../corpus/shader.ts';
import { packagePath } from '../files/package-root.ts';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { Builder } from '../transformations/engine/generation/builder.ts';

const variants = Number(process.argv[2] ?? 400);
/** A proposal that seems to take longer has lost the processor meanwhile. */
const LONGEST_MS = 2;
const shaders = listShaders(join(packagePath('test-support'), 'data', 'replay-cases', 'seeds')).map((path) =>
  readShader(path),
);
const donors = readDonors().map(({ module }) => module);
const tallies = new Map<string, { tries: number; taken: number; entries: number; growth: number; ms: number }>();

const { attempt } = Builder.prototype;
Builder.prototype.attempt = function (transformation, withFollowUp = true) {
  // Enabling steps are charged to the kind that asked for them.
  if (!withFollowUp) return attempt.call(this, transformation, false);
  const tally = tallies.get(transformation.kind) ?? { tries: 0, taken: 0, entries: 0, growth: 0, ms: 0 };
  tallies.set(transformation.kind, tally);
  const [entries, size, start] = [this.steps.length, this.module.size, performance.now()];
  const message = attempt.call(this, transformation, true);
  const ms = performance.now() - start;
  tally.ms += ms < LONGEST_MS ? ms : tally.ms / (tally.tries + 1);
  tally.tries++;
  tally.taken += Number(message !== undefined);
  tally.entries += this.steps.length - entries;
  tally.growth += this.module.size - size;
  return message;
};

for (let index = 0; index < variants; index++) {
  // The first third warms the JIT up.
  if (index === Math.floor(variants / 3)) tallies.clear();
  generate(shaders[index % shaders.length], randomFor(1, index), { length: 400, donors });
}
const total = (field: 'ms' | 'entries'): number => [...tallies.values()].reduce((sum, tally) => sum + tally[field], 0);
console.log('time%  entries%  taken%  µs/try  µs/entry  growth/try');
for (const [kind, { tries, taken, entries, growth, ms }] of [...tallies].sort((a, b) => b[1].ms - a[1].ms)) {
  const cells = [
    (100 * ms) / total('ms'),
    (100 * entries) / total('entries'),
    (100 * taken) / tries,
    (1000 * ms) / tries,
    (1000 * ms) / entries,
    growth / tries,
  ];
  console.log(`${cells.map((cell) => cell.toFixed(1).padStart(7)).join(' ')}  ${kind}`);
}
console.log(`${((1000 * total('ms')) / total('entries')).toFixed(1)} µs an entry`);
