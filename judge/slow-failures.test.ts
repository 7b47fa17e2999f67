import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { bareCaseOf } from '../case/reference.ts';
import { readShader } from '../corpus/shader.ts';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { moduleOf, withSteps } from '../replay/variant-module.ts';
import { parseTarget } from '../targets/spec.ts';
import { dataFolder } from '../test-support/samples.ts';
import { validate } from '../test-support/spirv-tools.ts';
import { Judge } from './judge.ts';
import { Minimiser } from './minimiser.ts';

const seed = readShader(join(dataFolder, 'replay-cases', 'seeds', 'struct-lights.spv'), { targetEnv: 'vulkan1.1' });
const FULL_MS = 10_000;
const HANG = { kind: 'hang', signature: 'no end within the time limit', generic: true, log: '' };

/** A compiler whose time grows with the module, on a clock that only it moves. Most cuts pass the first limit and not the full one. */
function slowCompiler(given, smallest) {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const judge = new Judge(parseTarget('cmd:cp {in} {out}'), { validate, signatureRules: [] });
  for (let calls = 0; calls < 5; calls++) judge.examiner.pace.note(1);
  const msFor = ({ length }) => (1.1 * FULL_MS * Math.max(0, length - smallest)) / (moduleOf(given).length - smallest);
  judge.examiner.examine = async ({ words }, _, { timeMs = FULL_MS }) => {
    vi.advanceTimersByTime(Math.min(msFor(words), timeMs));
    return msFor(words) > timeMs ? HANG : { kind: 'pass', compared: false };
  };
  const hit = { case: given, configuration: [], failure: HANG, rate: 1 };
  return { minimiser: new Minimiser(judge, hit, new AbortController().signal), msFor, started: performance.now() };
}

test('a campaign stops reducing a module that is merely slow, and keeps one that overruns the full limit', async () => {
  const { minimiser, msFor, started } = slowCompiler(bareCaseOf(seed), 0);
  expect(await minimiser.reduce({ maxCalls: 600 })).toMatchObject({ outcome: 'out-of-calls' });
  expect(performance.now() - started).toBeLessThan(15 * FULL_MS);
  expect(msFor(moduleOf(minimiser.reduced))).toBeGreaterThan(FULL_MS);
});

test('and stops shrinking its steps', async () => {
  const given = withSteps(bareCaseOf(seed), generate(seed, randomFor(1), { length: 200 }));
  const { minimiser, msFor, started } = slowCompiler(given, seed.words.length);
  await minimiser.shrink({ maxCalls: 600 });
  expect(minimiser.outcome).toBe('out-of-calls');
  expect(performance.now() - started).toBeLessThan(15 * FULL_MS);
  expect(msFor(moduleOf(minimiser.best))).toBeGreaterThan(FULL_MS);
});

test("a minimiser's calls do not count towards the target's usual time", async () => {
  const judge = new Judge(parseTarget('cmd:cp {in} {out}'), { validate, signatureRules: [] });
  const given = bareCaseOf(seed);
  const hit = { case: given, configuration: [], failure: HANG, rate: 1 };
  const minimiser = new Minimiser(judge, hit, new AbortController().signal);
  for (let calls = 0; calls < 5; calls++) await Promise.all([minimiser.holdsFor(given), minimiser.showsQuickly(given)]);
  expect(judge.examiner.pace.isKnown).toBe(false);
  await judge.judge(given, []);
  expect(judge.examiner.pace.isKnown).toBe(true);
});
