// What the coordinator and its workers say to each other. All of it is JSON, and none of it is secret.
import type { NamedSeed } from '../case/case.ts';
import type { PackedCase, PackedFiles } from '../case/packing.ts';
import type { Guidance, Novelty } from '../fuzz/guidance.ts';
import type { Verdict } from '../judge/judge.ts';
import type { Symptom } from '../judge/outcome.ts';
import type { Kind } from '../proto/schema.ts';
import type { SearchReport } from '../replay/search.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import type { TargetDescription } from '../targets/spec.ts';
import type { Configuration } from '../targets/target.ts';

/** A confirmed failure, with all that it takes to see it again. */
export interface PackedHit extends Symptom {
  readonly target: string;
  readonly case: PackedCase;
  /** A worker passes on only the words of it that its own target knows. */
  readonly configuration: Configuration;
  readonly log: string;
  readonly rate: number;
  /** The user's own shaders that the steps took code from. */
  readonly donors: readonly string[];
}

/** What one configuration of one target did with a case. */
export type Trial = { readonly target: string } & (
  | Extract<Verdict, { kind: 'pass' | 'skip' | 'flaky' | 'out-of-order' }>
  /** `failingSeed` is the id of the seed, if that fails by itself. */
  | { readonly kind: 'failed'; readonly hit: PackedHit; readonly failingSeed?: string | undefined }
);

export interface RunResult {
  readonly index: number;
  readonly shader: string;
  readonly seedId: string;
  /** How many steps of each kind the case has. */
  readonly steps: { readonly [K in Kind]?: number };
  readonly novelty?: Novelty | undefined;
  readonly trials: readonly Trial[];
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
  readonly configuration: Configuration;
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

export interface SearchTask {
  readonly type: 'search';
  readonly indexes: readonly number[];
  readonly guidance: Guidance | undefined;
  /** The targets to leave out, as they are out of order. */
  readonly absent: readonly string[];
}

export interface ShrinkTask {
  readonly type: 'shrink';
  readonly hit: PackedHit;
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

export type Task = SearchTask | ShrinkTask | ControlTask;

export interface Usage {
  /** CPU time of the worker itself, and of the programs that it ran. */
  readonly ownMs: number;
  readonly childMs: number;
  readonly residentBytes: number;
}

export interface TaskResult {
  readonly runs?: readonly RunResult[];
  readonly filing?: Filing | undefined;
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
