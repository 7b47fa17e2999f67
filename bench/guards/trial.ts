// Runs inside vitest: every test once, to see which guards it fires, then again without each of those guards.
import { setMaxListeners } from 'node:events';
import { runInNewContext } from 'node:vm';
import { afterEach, beforeEach, expect, inject, type RunnerTestCase, TestRunner, test } from 'vitest';
import { Transformation } from '../../transformations/engine/contract.ts';

export type Fate = 'noticed' | 'never fires' | 'not noticed';

declare module 'vitest' {
  interface ProvidedContext {
    testFiles: string[];
    guardCount: number;
  }
  interface TaskMeta {
    fates?: Fate[];
  }
}

/** A test that runs this much longer without a guard is taken to hang, which is to notice. */
const HANG_MS = 3000;
/** A test that checks more messages than this is a sweep, like a law: slow, and apt to notice only by luck. */
const MOST_CHECKS = 300;

const runs: { task: RunnerTestCase; fired: Set<number>; ms: number }[] = [];
let fired = new Set<number>();
let deleted = -1;
let began = 0;
let checks = 0;

Object.assign(globalThis, {
  guard(index: number, firesOn: boolean, standIn: unknown, value: unknown): unknown {
    if (Boolean(value) !== firesOn) return value;
    fired.add(index);
    return index === deleted ? standIn : value;
  },
});
const { check } = Transformation.prototype;
Transformation.prototype.check = function (context, message) {
  checks++;
  return check.call(this, context, message);
};
// A soft failure would not throw.
Object.assign(expect, { soft: expect });

beforeEach(() => {
  fired = new Set();
  began = performance.now();
  checks = 0;
});
afterEach(({ task, signal }) => {
  // Each run of the test adds a listener.
  setMaxListeners(0, signal);
  if (task.result?.state === 'pass' && checks <= MOST_CHECKS) runs.push({ task, fired, ms: performance.now() - began });
});

for (const file of inject('testFiles')) await import(file);

async function fateOf(index: number): Promise<Fate> {
  const firing = runs.filter((run) => run.fired.has(index));
  deleted = index;
  try {
    for (const { task, ms } of firing)
      await runInNewContext('run()', { run: TestRunner.getTestFn(task) }, { timeout: Math.ceil(HANG_MS + 3 * ms) });
  } catch {
    return 'noticed';
  }
  return firing.length > 0 ? 'not noticed' : 'never fires';
}

test('each guard is deleted in turn', { timeout: 0 }, async ({ task }) => {
  runs.sort((a, b) => a.ms - b.ms);
  task.meta.fates = [];
  for (let index = 0; index < inject('guardCount'); index++) task.meta.fates.push(await fateOf(index));
});
