import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bareCaseOf } from '../case/reference.ts';
import { readShader } from '../corpus/shader.ts';
import { assemble } from '../spirv/text/assemble.ts';
import { parseTarget } from '../targets/spec.ts';
import { isAnyRunning, plantedFolder, until } from '../test-support/campaigns.ts';
import { buildInstrumented } from '../test-support/instrumented.ts';
import { requireTool, validate } from '../test-support/spirv-tools.ts';
import { Judge } from './judge.ts';

function setUp({ flags = [], misdeed = '', timeMs = 10_000 } = {}) {
  const folder = plantedFolder([]);
  buildInstrumented(folder, ...flags);
  const path = join(folder, 'seeds', 'tiny.spvasm');
  const seed = readShader(path);
  const text = readFileSync(path, 'utf8').replace('OpStore', '%copy = OpCopyObject %vec4 %sum\nOpStore');
  const env = { PARENTS: join(folder, 'parents'), PROCESSES: join(folder, 'processes'), MISDEED: misdeed };
  const spec = parseTarget('cmd:./cc {in} {out}', { cwd: folder, env, publicEnv: Object.keys(env), timeMs });
  const judge = new Judge(spec, { validate, signatureRules: [] });
  const logged = (name) => readFileSync(join(folder, name), 'utf8').trim().split('\n');
  return { folder, judge, logged, plain: bareCaseOf(seed), copying: bareCaseOf({ ...seed, words: assemble(text) }) };
}

test.each([
  ['forked for each case', [], 3],
  ['looped in persistent mode', ['-DPERSISTENT'], 1],
])('an instrumented compiler is started once and %s', async (_, flags, processes) => {
  const { judge, logged, plain, copying } = setUp({ flags, misdeed: 'chatter' });
  const verdicts = [];
  for (const given of [plain, copying, plain]) verdicts.push(await judge.judge(given, []));
  for (const verdict of verdicts) expect(verdict).toMatchObject({ kind: 'pass', compared: true });
  const parents = new Set(logged('parents').slice(-3));
  expect(parents.size).toBe(1);
  expect(parents).not.toContain(String(process.pid));
  expect(new Set(logged('processes').slice(-3)).size).toBe(processes);
  const taken = verdicts.map(({ edges }) => edges.counts.filter(Boolean).length);
  expect(taken[1]).toBeGreaterThan(taken[2]);
  expect(taken[2]).toBeGreaterThan(0);
});

test('what a served call prints is its own', async () => {
  const { judge, plain, copying } = setUp({ misdeed: 'chatter' });
  const printed = [];
  for (const { seed } of [copying, plain]) {
    const outcome = await judge.examiner.examine({ words: seed.words, seed, references: [] }, [], {
      isFirstLook: true,
    });
    printed.push(outcome.edges && outcome.printed);
  }
  expect(printed).toEqual(['a copy\n', '']);
});

test('a failure counts only if a plain process shows it', async () => {
  const real = setUp({ misdeed: 'crash' });
  expect(await real.judge.judge(real.copying, [])).toMatchObject({ failure: { signature: 'fatal: a copy' } });
  const { judge, copying } = setUp({ misdeed: 'crash-when-forked' });
  expect(await judge.judge(copying, [])).toMatchObject({ kind: 'pass', compared: true });
});

test('a hang ends its server, and the next call starts another', async () => {
  const { folder, judge, plain, copying } = setUp({ misdeed: 'hang' });
  const look = ({ seed }, timeMs) =>
    judge.examiner.examine({ words: seed.words, seed, references: [] }, [], { isFirstLook: true, timeMs });
  expect((await look(plain)).edges).toBeDefined();
  expect(await look(copying, 200)).toMatchObject({ kind: 'hang' });
  await until(() => !isAnyRunning(join(folder, 'cc')));
  expect((await look(plain)).edges).toBeDefined();
});

test('a server does not outlive its build', async () => {
  const { folder, judge, plain } = setUp();
  const before = await judge.judge(plain, []);
  buildInstrumented(folder, '-DPERSISTENT');
  expect((await judge.judge(plain, [])).edges.build).not.toBe(before.edges.build);
  rmSync(join(folder, 'cc'));
  expect(await judge.judge(plain, [])).toMatchObject({ kind: 'out-of-order' });
  copyFileSync(requireTool('cp'), join(folder, 'cc'));
  expect(await judge.judge(plain, [])).toEqual({ kind: 'pass', compared: true });
});
