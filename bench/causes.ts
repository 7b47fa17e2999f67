// Scores a default campaign against the compiler with planted rules: which rules it hit, when, and how many findings each got.
// Usage: npx tsx bench/causes.ts [--time 5m] [--seed N] [--jobs N] [--rules a,b] [--known FILE] [--no-generate] [--out DIR]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { settingsOf } from '../campaign/config.ts';
import { readKnown } from '../campaign/findings/known.ts';
import { listFindings } from '../campaign/findings/record.ts';
import { readFinding } from '../campaign/findings/repro.ts';
import { type PackedHit, trialsOf } from '../campaign/tasks.ts';
import type { Case } from '../case/case.ts';
import { unpackCase } from '../case/packing.ts';
import { programsFor, seedsFor } from '../cli/campaign-corpus.ts';
import { DEFAULT_JOBS } from '../cli/campaign-flags.ts';
import { parseDuration } from '../files/duration.ts';
import { Examiner } from '../judge/examiner.ts';
import { isFailure, subjectOf } from '../judge/outcome.ts';
import { moduleOf } from '../replay/variant-module.ts';
import { requireValidator } from '../spirv/validator/validator.ts';
import { parseTarget } from '../targets/spec.ts';
import { watchCampaign } from './in-process.ts';
import { buildPlantedCompiler, plantedRules } from './planted-rules/build.ts';

const text = { type: 'string' } as const;
const { values: flags } = parseArgs({
  options: {
    time: text,
    seed: text,
    jobs: text,
    rules: text,
    known: text,
    out: text,
    'no-generate': { type: 'boolean' },
  },
});
const scratch = mkdtempSync(join(tmpdir(), 'spvmorph-causes-'));
const out = flags.out ?? join(scratch, 'out');
const program = buildPlantedCompiler(scratch);
const rules = flags.rules?.split(',') ?? plantedRules(program);
const targetWith = (some: readonly string[]) =>
  parseTarget(`cmd:${program} --rules=${some} {in} {out}`, { name: 'planted' });
const standards = { validate: requireValidator('The benchmark', { inProcess: true }), signatureRules: [] };

/** Those of the wanted rules that make the case fail with no other rule on. */
async function causesOf(given: Case, wanted: readonly string[]): Promise<string[]> {
  const [input, fired] = ['in.spv', 'fired.txt'].map((name) => join(scratch, name));
  writeFileSync(input, moduleOf(given));
  spawnSync(program, [`--rules=${wanted}`, `--fired=${fired}`, input, join(scratch, 'out.spv')]);
  const causes: string[] = [];
  for (const rule of new Set(readFileSync(fired, 'utf8').split('\n').filter(Boolean)))
    if (isFailure(await new Examiner(targetWith([rule]), standards).examine(subjectOf(given), [], { untraced: true })))
      causes.push(rule);
  return causes;
}

const started = performance.now();
const hits: { seconds: number; hit: PackedHit }[] = [];
const settings = settingsOf({ generate: flags['no-generate'] ? false : undefined });
const targets = [targetWith(rules)];
const jobs = Number(flags.jobs ?? DEFAULT_JOBS);
const summary = await watchCampaign(
  {
    out,
    randomSeed: Number(flags.seed ?? 1),
    ...seedsFor(settings, out),
    ...programsFor(settings),
    targets,
    known: flags.known ? readKnown(flags.known) : [],
    budget: { timeMs: parseDuration(flags.time ?? '5m', '--time') },
  },
  jobs,
  ({ runs = [] }) => {
    for (const trial of runs.flatMap(trialsOf))
      if (trial.kind === 'failed') hits.push({ seconds: (performance.now() - started) / 1000, hit: trial.hit });
  },
);

const firstHits = new Map<string, number>();
for (const { seconds, hit } of hits) {
  const wanted = rules.filter((rule) => !firstHits.has(rule));
  for (const rule of wanted.length > 0 ? await causesOf(unpackCase(hit.case), wanted) : [])
    firstHits.set(rule, seconds);
}
const findings = [];
for (const { record, reduced } of listFindings(out).map(readFinding))
  findings.push({ record, causes: await causesOf(reduced as Case, rules) });
for (const rule of [...rules, undefined]) {
  const own = findings.filter(({ causes }) => (rule ? causes.includes(rule) : causes.length === 0));
  const seconds = rule && firstHits.get(rule);
  if (rule || own.length > 0)
    console.log(`${rule ?? 'no single rule'}: ${seconds ? `first hit after ${Math.round(seconds)} s` : 'not hit'}`);
  for (const { record } of own)
    console.log(
      `    ${record.known ? 'known' : 'new'}, ${record.hits} hits, ${record.reducedInstructions} instructions: ${record.signature} (${record.id.slice(-8)})`,
    );
}
const filed = new Set(findings.flatMap(({ causes }) => causes));
const { ownSeconds, targetSeconds, shrinkingSeconds } = summary.cpu;
console.log({
  runs: summary.runs,
  discarded: summary.discarded,
  hits: hits.length,
  unattributed: summary.unattributed,
  unfiled: summary.unfiled,
  rules: rules.length,
  rulesHit: firstHits.size,
  rulesHitByMinute: [1, 2, 3, 4, 5].map(
    (minute) => [...firstHits.values()].filter((seconds) => seconds <= 60 * minute).length,
  ),
  rulesFiled: filed.size,
  hitButNotFiled: [...firstHits.keys()].filter((rule) => !filed.has(rule)),
  findings: findings.length,
  newFindings: summary.newFindings,
  filingShare: Math.round((100 * shrinkingSeconds) / (ownSeconds + targetSeconds + shrinkingSeconds)) / 100,
  cpu: summary.cpu,
  sources: summary.sources,
  out,
});
