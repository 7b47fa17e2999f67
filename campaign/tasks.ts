// What the coordinator and its workers say to each other. All of it is JSON, and none of it is secret.
import type { NamedSeed } from '../case/case.ts';
import type { PackedCase, PackedFiles } from '../case/packing.ts';
import type { Guidance, Novelty } from '../fuzz/guidance.ts';
import type { Trait } from '../fuzz/leanings.ts';
import type { BaseOutcome } from '../judge/base-build.ts';
import type { Attribution } from '../judge/causes/attribution.ts';
import type { Cause, FiledCause } from '../judge/causes/cause.ts';
import type { Verdict } from '../judge/judge.ts';
import type { Pass, Symptom } from '../judge/outcome.ts';
import type { Retrial } from '../judge/retrial.ts';
import type { Kind } from '../proto/schema.ts';
import type { SearchReport } from '../replay/search.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import type { TargetDescription } from '../targets/spec.ts';
import type { Configuration } from '../targets/target.ts';
import type { FindingRecord } from './findings/record.ts';

/** How a whole pass list failed. */
export type Sighting = Pick<Symptom, 'kind' | 'signature' | 'alias'>;

/** A cause that has a finding, and the hits that it may explain. */
export interface FiledIn extends FiledCause {
  readonly target: string;
  readonly scope: string;
  readonly isShared?: boolean | undefined;
}

/** A confirmed failure, with all that it takes to see it again. */
export interface PackedHit extends Symptom {
  readonly target: string;
  readonly case: PackedCase;
  /** A worker passes on only the words of it that its own target knows. */
  readonly configuration: Configuration;
  /** The usual pass list that it failed with, if it was one. */
  readonly recipe?: string | undefined;
  readonly sighting?: Sighting | undefined;
  readonly attribution?: Attribution | undefined;
  readonly onBase?: BaseOutcome | undefined;
  readonly log: string;
  readonly rate: number;
  /** The user's own shaders that the steps took code from. */
  readonly donors: readonly string[];
}

/** What one configuration of one target did with a case. */
export type Trial = { readonly target: string } & (
  | Omit<Pass, 'edges'>
  | Extract<Verdict, { kind: 'skip' | 'flaky' | 'out-of-order' }>
  /** `failingSeed` is the id of the seed, if that fails by itself. */
  | { readonly kind: 'failed'; readonly hit: PackedHit; readonly failingSeed?: string | undefined }
);

/** What one call of an instrumented target was the first to reach. */
export interface Reach {
  readonly target: string;
  readonly build: string;
  readonly configuration: Configuration;
  /** As fuzz/edges.ts numbers them. */
  readonly features: readonly number[];
}

/** What one case reached that was new to the worker, though it may be old to the campaign. */
export interface Find {
  readonly reaches: readonly Reach[];
  /** Only with `--coverage`. */
  readonly case: PackedCase | undefined;
  /** The user's own shaders that it holds code of, beside its seed. */
  readonly donors: readonly string[];
}

/** A kept case that a run starts from. */
export interface Parent extends Reach, Pick<Find, 'donors'> {
  readonly name: string;
  readonly case: PackedCase;
  /** `trim`: it is first cut down to what its features need. `retry`: it is run as it is, as the build has changed. */
  readonly errand: 'trim' | 'retry' | undefined;
}

export interface RunResult {
  readonly index: number;
  readonly shader: string;
  readonly seedId: string;
  readonly source?: NamedSeed['source'] | undefined;
  /** Those of a generated program. */
  readonly capabilities?: readonly string[] | undefined;
  /** How many steps of each kind the case has. */
  readonly steps: { readonly [K in Kind]?: number };
  readonly novelty?: Novelty | undefined;
  readonly trials: readonly Trial[];
  /** The choices that it was drawn by. */
  readonly traits?: readonly Trait[] | undefined;
  readonly finds?: readonly Find[] | undefined;
  /** What is left of its parent. */
  readonly trimmed?: Pick<Parent, 'case' | 'configuration'> | undefined;
  /** The failures of a seed that the run tried as it is, beside its case. */
  readonly seedTrials?: readonly Trial[];
  /** It was stopped, or met a target that is out of order, and must be made again. Its hits count already. */
  readonly isUnfinished?: boolean;
  /** Present if the run was lost to a fault of ours. It then has no trials. */
  readonly discard?: { readonly reason: string; readonly files: PackedFiles };
}

/** What minimising found out about a hit. */
export interface Analysis {
  readonly outcome: SearchReport['outcome'];
  readonly cause?: Omit<Cause, 'pattern'> | undefined;
  readonly pass?: string | undefined;
  /** The usual pass lists that show it. Absent for a target that has none. */
  readonly reachedBy?: readonly string[] | undefined;
  /** Whether the baseline is without it. Absent with no baseline. */
  readonly regression?: boolean | undefined;
  readonly configuration: Configuration;
  readonly reducedConfiguration?: Configuration | undefined;
  readonly reducedInstructions?: number | undefined;
  /** The instructions at the heart of it. */
  readonly trigger?: readonly string[] | undefined;
  /** Those left in the sequence. */
  readonly kinds: readonly string[];
  /** The kinds of instruction that the smallest failing module has, beyond those that every module has. */
  readonly instructions: readonly string[];
  readonly entries: number;
  readonly originalEntries: number;
  readonly calls: number;
  readonly rate: number;
  readonly shader: string;
  readonly source: NamedSeed['source'];
  readonly donors: readonly string[];
  readonly validation: ValidationOptions;
  readonly command: string;
  readonly versions: readonly string[];
  /** The target as it was then. */
  readonly targetSpec: TargetDescription;
}

/** A hit, ready to be a finding. */
export interface Filing {
  readonly analysis: Analysis;
  readonly files: PackedFiles;
}

/** What came of examining a hit. With none of these, it was cut short. */
export interface Examination {
  /** The causes that were filed already. */
  readonly explainedBy?: readonly string[] | undefined;
  readonly cause?: Cause | undefined;
  /** Whether the hit still fails with that cause set aside too. */
  readonly hasMore?: boolean | undefined;
  /** Absent if the cause was taken. */
  readonly filing?: Filing | undefined;
}

export interface SearchTask {
  readonly type: 'search';
  readonly filed: readonly FiledIn[];
  readonly indexes: readonly number[];
  readonly guidance: Guidance | undefined;
  /** By the index of the run. */
  readonly parents?: Readonly<Record<number, Parent | undefined>> | undefined;
  /** The targets to leave out, as they are out of order. */
  readonly absent: readonly string[];
}

export interface ShrinkTask {
  readonly type: 'shrink';
  /** Tells it from a task with the same hit. */
  readonly sample: string;
  readonly hit: PackedHit;
  /** The causes to set aside, and the keys of those that need no other finding. */
  readonly filed: readonly FiledCause[];
  readonly taken: readonly string[];
  /** Files it as it stands, when there are too many signatures to shrink each. */
  readonly asItStands: boolean;
}

/** Asks whether a target is in order. */
export interface ControlTask {
  readonly type: 'control';
  readonly target: string;
  /** Tells one such question from the last. */
  readonly number: number;
}

export interface PackedFinding {
  readonly record: FindingRecord;
  readonly case: PackedCase;
  readonly variant: string;
  readonly reduced?: PackedCase | undefined;
}

/** Tries a finding of an earlier campaign. */
export interface RetryTask {
  readonly type: 'retry';
  readonly finding: PackedFinding;
  readonly filed: readonly FiledIn[];
}

export type Task = SearchTask | ShrinkTask | ControlTask | RetryTask;

export function targetOf(task: Exclude<Task, SearchTask>): string {
  return task.type === 'control' ? task.target : task.type === 'shrink' ? task.hit.target : task.finding.record.target;
}

export function trialsOf({ trials, seedTrials = [] }: RunResult): Trial[] {
  return [...trials, ...seedTrials];
}

export interface Usage {
  /** CPU time of the worker itself, and of the programs that it ran. */
  readonly ownMs: number;
  readonly childMs: number;
  readonly residentBytes: number;
}

export interface TaskResult extends Examination {
  readonly runs?: readonly RunResult[];
  readonly retrial?: Pick<Retrial, 'status' | 'detail'> &
    Pick<Analysis, 'regression' | 'versions'> & { readonly hits: readonly PackedHit[] };
  /** The fault of ours for which a hit has no filing. */
  readonly fault?: string;
  /** Why the task's target is out of order, if it is. */
  readonly outage?: string | undefined;
  readonly usage: Usage;
}

/** How far a campaign has wound down. First the runs in hand are handed in as they stand, and then the shrinking. */
export type Haste = 'end-search' | 'end-all';

/** Carries out tasks, on this machine or on a farm. */
export interface Runner {
  /** How many tasks it should have in hand. It may change. */
  readonly slots: number;
  readonly runsPerTask: number;
  run(task: Task): Promise<TaskResult>;
  hurry(haste: Haste): void;
  /** Drops the tasks in hand; their promises never settle. */
  close(): Promise<void>;
}
