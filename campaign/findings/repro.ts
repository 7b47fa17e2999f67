// Runs a stored finding again. A finding is data that anyone may have written, so it never decides what is run.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Case } from '../../case/case.ts';
import { hashOf } from '../../case/digest.ts';
import { bareCaseOf } from '../../case/reference.ts';
import { readSequence } from '../../case/sequence-files.ts';
import { readShader } from '../../corpus/shader.ts';
import { InputError, naming } from '../../files/input-error.ts';
import { randomFor } from '../../fuzz/random.ts';
import { callsToSee } from '../../judge/confirmation.ts';
import { Judge } from '../../judge/judge.ts';
import { type Exhibit, type Retrial, retry } from '../../judge/retrial.ts';
import { newestMinorVersionOf } from '../../spirv/environment.ts';
import { requireValidator } from '../../spirv/validator/validator.ts';
import { parseTarget, portableNameOf, type TargetSpec } from '../../targets/spec.ts';
import type { Configuration } from '../../targets/target.ts';
import { type FindingRecord, readRecord } from './record.ts';

/** A finding's own limits are heeded up to these. */
const LONGEST_MS = 600_000;
const MOST_BYTES = 2 ** 34;
const MAX_CALLS = 100;

export interface TargetChoice {
  /** As for `--target`, or the name of one of `configured`. */
  readonly target?: string | undefined;
  /** The targets of the user's own config file. */
  readonly configured?: readonly TargetSpec[] | undefined;
  readonly timeout?: number | undefined;
}

export interface FindingToRun {
  readonly record: FindingRecord;
  readonly case: Case;
  /** The variant as it was stored. */
  readonly words: Uint32Array;
  readonly reduced?: Case | undefined;
}

export interface StoredFinding extends FindingToRun {
  readonly folder: string;
}

function readReduced(folder: string, { validation, shader: name, source }: FindingRecord): Case | undefined {
  const path = join(folder, 'reduced.spv');
  if (!existsSync(path)) return undefined;
  const shader = { ...readShader(path, validation), name };
  // One that needs no inputs may well have no end.
  return shader.overrides ? bareCaseOf(shader) : { seed: { ...shader, source }, inputSets: [], steps: [] };
}

export function readFinding(folder: string): StoredFinding {
  const record = readRecord(folder);
  const { validation, shader: name } = record;
  if (validation.targetEnv !== undefined) naming(folder, () => newestMinorVersionOf(validation.targetEnv as string));
  const [seed, { words }] = ['seed.spv', 'variant.spv'].map((file) => readShader(join(folder, file), validation));
  const sequence = join(folder, 'variant.transformations');
  const entries = existsSync(sequence) ? readSequence(sequence).entries : [];
  const steps = entries.filter((entry) => entry.kind !== undefined);
  return {
    folder,
    record,
    words,
    case: { ...bareCaseOf({ ...seed, name }), steps },
    reduced: readReduced(folder, record),
  };
}

/** The target to try a finding on, as the user's flags and config give it. */
export function specFor({ folder, record }: StoredFinding, { target, configured, timeout }: TargetChoice): TargetSpec {
  const { type, location, args = [], timeMs, memoryBytes } = record.targetSpec;
  const own = configured?.find(({ name }) => name === (target ?? record.target));
  if (own) return { ...own, timeMs: timeout ?? own.timeMs };
  const limits = { timeMs: timeout ?? Math.min(timeMs, LONGEST_MS), memoryBytes: Math.min(memoryBytes, MOST_BYTES) };
  if (target !== undefined) return parseTarget(target, limits);
  if (configured)
    throw new InputError(`${folder}: the config has no target named "${record.target}"; pick one with --target`);
  if (type !== 'cmd') return parseTarget(portableNameOf(record.targetSpec), limits);
  throw new InputError(
    `${folder}: nothing was run, as a finding's own command never is. Name yours with --target or --config. ` +
      `It was found with: cmd:${[location, ...args].join(' ')}`,
  );
}

export function judgeFor({ record, case: given }: StoredFinding, spec: TargetSpec): Judge {
  const standards = { validate: requireValidator('Running a finding'), signatureRules: record.signatureRules };
  return new Judge(spec, standards, given.steps.length > 0 ? [given.seed] : []);
}

/** The finding's own configuration as far as the target knows it, and the words that were left out. */
export async function configurationsFor(
  { record }: FindingToRun,
  { examiner }: Judge,
  stored = record.configuration,
): Promise<{ configurations: Configuration[]; unknown: string[] }> {
  // A pass list means nothing to a target of another type.
  if (examiner.spec.type !== record.targetSpec.type)
    return { configurations: examiner.target.configurations(randomFor(0), { isThorough: true }), unknown: [] };
  const known = await examiner.adopt(stored);
  const shown = known.map((word) => examiner.mask(word));
  return { configurations: [known], unknown: stored.filter((word) => !shown.includes(word)) };
}

/** `retries` is how many more times to try before the bug counts as gone. By default its rate decides. */
export async function retryOn(judge: Judge, finding: FindingToRun, retries?: number): Promise<Retrial> {
  const { record, words, reduced } = finding;
  const cause = await judge.control.prepare();
  if (cause) return { status: 'untestable', detail: cause };
  const calls = retries === undefined ? Math.min(2 * callsToSee(record.rate) - 1, MAX_CALLS) : 1 + retries;
  const unknown = new Set<string>();
  const triesOf = async (stored?: Configuration): Promise<Configuration[]> => {
    const adopted = await configurationsFor(finding, judge, stored);
    for (const word of adopted.unknown) unknown.add(word);
    return Array.from({ length: calls }, () => adopted.configurations).flat();
  };
  const exhibits: Exhibit[] = [
    { case: finding.case, words, configurations: await triesOf(), patterns: reduced && record.patterns },
  ];
  if (reduced && hashOf(reduced.seed.words) !== hashOf(words))
    exhibits.unshift({
      case: reduced,
      words: reduced.seed.words,
      configurations: await triesOf(record.reducedConfiguration),
    });
  const retrial = await retry(judge, exhibits, { ...record, signature: record.symptom ?? record.signature });
  if (retrial.status === 'still-there' || unknown.size === 0) return retrial;
  return {
    status: 'untestable',
    detail: `it does not fail without ${[...unknown].join(' ')}, which a finding may not pass on`,
  };
}

export async function reproduce(finding: StoredFinding, spec: TargetSpec, retries?: number): Promise<Retrial> {
  const judge = judgeFor(finding, spec);
  try {
    return await retryOn(judge, finding, retries);
  } finally {
    await judge.close();
  }
}
