import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtInCorpusFolder, extraSeedsFolder, readShader } from '../corpus/shader.ts';
import { initialGuidance, nextGuidance } from '../fuzz/guidance.ts';
import { randomFor } from '../fuzz/random.ts';
import { times } from '../spirv/lists.ts';
import { findingsIn, plantedFolder, summaryIn } from '../test-support/campaigns.ts';
import { scratchFolder, spvmorph } from '../test-support/cli.ts';
import { examinerFor, subjectFor } from '../test-support/examining.ts';
import { requireTool } from '../test-support/spirv-tools.ts';
import { FEEDERS, meetsPreconditions, nameOfPass } from './spirv-opt-passes.ts';

const seed = (name) => subjectFor(readShader(join(builtInCorpusFolder(), `${name}.spv`)));

/** The real spirv-opt with two more flags in its help: a pass that does `misdeed`, and one that needs an argument. */
function withNewPasses(folder, misdeed) {
  const real = `'${requireTool('spirv-opt')}'`;
  const script = `#!/bin/sh
case "$*" in
  --help) ${real} --help; printf '  --shiny\\n               New.\\n  --picky\\n               Newer.\\n'; exit ;;
  *--picky=*) ;;
  *--picky*) echo 'error: --picky must have an argument'; exit 1 ;;
  *--shiny*) ${misdeed} ;;
esac
for word; do shift; case $word in --shiny|--picky=*) ;; *) set -- "$@" "$word" ;; esac; done
exec ${real} "$@"
`;
  writeFileSync(join(folder, 'opt'), script, { mode: 0o755 });
  return `spirv-opt:${join(folder, 'opt')}`;
}

async function surveyed(target) {
  const examiner = examinerFor(target);
  await examiner.survey(seed('flat-gradient'));
  return examiner;
}

const listsOf = ({ target }, effort) => times(300, (at) => target.configurations(randomFor(1, at), effort)).flat();

test('lists draw on all that the help names, and on no word that the program refuses or that could name a file', async () => {
  const examiner = await surveyed(withNewPasses(scratchFolder(), ':'));
  const words = [...new Set(listsOf(examiner).flat())];
  const names = words.map(nameOfPass);
  expect(names).toEqual(
    expect.arrayContaining([
      '--shiny',
      '--upgrade-memory-model',
      '--fix-storage-class',
      '--legalize-hlsl',
      '--preserve-bindings',
    ]),
  );
  for (const name of ['--picky', '--struct-packing', '--print-all', '--skip-validation', '--version'])
    expect(names).not.toContain(name);
  expect(await examiner.adopt(words)).toEqual(words);
  expect(await examiner.examine(seed('flat-gradient'), words, { endingOnly: true })).toMatchObject({ kind: 'pass' });
});

test.each([
  ['amd-lanes', '--amd-ext-to-khr'],
  ['array-sweeps-ssa', '--loop-fusion'],
  ['ordered-layers', '--legalize-hlsl'],
  ['atlas-grid-unlegalised', '--legalize-multidim-array'],
  ['morph-targets', '--eliminate-dead-input-components'],
  ['bounce-paths', '--spread-volatile-semantics'],
  ['coherent-tally', '--upgrade-memory-model'],
])('%s gives %s work, so it gets that pass often, and alone as a seed', async (name, pass) => {
  const examiner = await surveyed('spirv-opt');
  const { words } = readShader(join(extraSeedsFolder(), `${name}.spv`));
  const countFor = (effort) => listsOf(examiner, effort).filter((list) => list.map(nameOfPass).includes(pass)).length;
  expect(countFor({ words }) - countFor({ words: seed('flat-gradient').words })).toBeGreaterThan(15);
  const thorough = examiner.target.configurations(randomFor(1), { words, isThorough: true });
  expect(thorough.filter((list) => list.length <= 2).map((list) => nameOfPass(list.at(-1)))).toContain(pass);
});

test('aimed lists, and those that are varied from them, all hold an aimed pass and meet its preconditions', async () => {
  const examiner = await surveyed('spirv-opt');
  const effort = { aimedAt: ['merge-return', 'loop-unroll-partial=5'] };
  const lists = listsOf(examiner, effort);
  const varied = [['-O'], ...lists].map((list, at) => examiner.target.vary(list, randomFor(2, at), effort));
  const isAimed = (list) => effort.aimedAt.some((pass) => list.includes(`--${pass}`)) && meetsPreconditions(list);
  expect([...lists, ...varied].filter((list) => !isAimed(list))).toEqual([]);
  expect(lists).toContainEqual(['--loop-unroll-partial=5']);
});

test('a pass that keeps failing is drawn less, but not never', async () => {
  const reports = times(64, (at) => ({
    seedId: '',
    novelty: {},
    hit: 'filed',
    blamed: at % 4 ? [] : ['--loop-fusion'],
  }));
  const { passBias } = nextGuidance(initialGuidance, reports);
  const count = (effort) =>
    listsOf(examinerFor('spirv-opt'), effort)
      .flat()
      .filter((word) => word.startsWith('--loop-fusion')).length;
  expect(count({ passBias })).toBeLessThan(count({}) / 3);
  expect(count({ passBias })).toBeGreaterThan(0);
});

test.each([
  [['--relax-float-ops', '--convert-relaxed-to-half'], 'wave-colours', 'precision'],
  [['--split-combined-image-sampler', '--resolve-binding-conflicts'], 'texture-blend', 'bindings'],
  [[...FEEDERS['--descriptor-scalar-replacement'], '--descriptor-scalar-replacement'], 'buffer-banks', 'bindings'],
  [['--switch-descriptorset=0:7'], 'wave-colours', 'bindings'],
  [['--set-spec-const-default-value=0:2'], 'spec-constant-steps', 'specialisation constants'],
])('%s changes %s by design, so its results are compared only on other modules', async (passes, name, what) => {
  const examiner = examinerFor('spirv-opt');
  const whyNot = `${nameOfPass(passes.at(-1))} changes the ${what} by design`;
  expect(await examiner.examine(seed(name), passes)).toMatchObject({ kind: 'pass', compared: false, whyNot });
  const other = what === 'precision' ? 'gcd-ladder-ssa' : 'flat-gradient';
  expect(await examiner.examine(seed(other), passes)).toMatchObject({ kind: 'pass', compared: true });
});

test('a pass is not given a module that it is not meant for', async () => {
  const examiner = examinerFor('spirv-opt');
  const old = seed('texture-stack');
  const held = { ...old, seed: { ...old.seed, validation: { targetEnv: 'vulkan1.0' } } };
  expect(await examiner.examine(held, ['--upgrade-memory-model', '--ccp'])).toMatchObject({ kind: 'pass' });
  expect(await examiner.examine(seed('variable-pointers'), ['--graphics-robust-access'])).toMatchObject({
    kind: 'pass',
  });
});

test("--passes finds the bug of a user's new pass, and blames that pass", () => {
  const folder = plantedFolder([]);
  const flags = ['--target', withNewPasses(folder, 'echo "fatal: too shiny"; kill -ABRT $$'), '--corpus', 'seeds'];
  const limits = ['--runs', '1', '--length', '2', '--seed', '1', '--jobs', '1', '--reduce-calls', '0'];
  expect(spvmorph(folder, ['campaign', ...flags, ...limits, '--passes', 'shiny', '--out', 'out']).status).toBe(1);
  expect(findingsIn(join(folder, 'out'))).toMatchObject([
    { signature: 'fatal: too shiny', configuration: ['--shiny'] },
  ]);
  expect(summaryIn(join(folder, 'out')).targets[0].outcomes.pass).toBe(0);
});

test.each([
  ['spirv-opt', 'ccp,no-such', 'has no pass "no-such"'],
  ['spirv-opt', 'struct-packing', 'needs an argument for struct-packing'],
  ['spirv-opt', 'ccp=/etc/passwd', 'an argument may hold only'],
  ['spirv-opt', ' , ', '--passes takes a list'],
  ['cmd:cp {in} {out}', 'ccp', '--passes needs a spirv-opt target'],
])('--target %s --passes %s is refused', (target, passes, message) => {
  const { status, stderr } = spvmorph(scratchFolder(), [
    'campaign',
    '--target',
    target,
    '--passes',
    passes,
    '--out',
    'out',
  ]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
