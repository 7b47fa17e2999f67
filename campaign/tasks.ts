// What the coordinator and its workers say to each other. All of it is JSON.

import type { PackedFiles } from '../case/packing.ts';
import type { Guidance, Novelty } from '../fuzz/guidance.ts';
import type { Kind } from '../proto/schema.ts';
import type { SearchReport } from '../replay/search.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import type { Configuration, FailureKind } from '../targets/target.ts';

export interface Symptom {
  readonly kind: FailureKind;
  readonly signature: string;
  readonly generic: boolean;
}

/** What one configuration of one target did with a variant. */
export type Trial = { readonly target: string } & (
  | { readonly verdict: 'pass' }
  | { readonly verdict: 'skip'; readonly reason: string }
  /** It failed once, but not when run again. */
  | { readonly verdict: 'flaky' }
  | { readonly verdict: 'seed-fails'; readonly symptom: Symptom; readonly command: string }
  | { readonly verdict: 'hit'; readonly symptom: Symptom; readonly configurationIndex: number; readonly log: string }
);

export interface RunResult {
  readonly index: number;
  readonly shader: string;
  /** How many steps of each kind the variant has. */
  readonly steps: { readonly [K in Kind]?: number };
  readonly novelty?: Novelty | undefined;
  readonly trials: readonly Trial[];
  /** The variant's sequence in base 64, if there is a hit. */
  readonly sequence?: string | undefined;
  /** Present if the run was lost to a fault of ours. It then has no trials. */
  readonly discard?: { readonly reason: string; readonly files: PackedFiles };
}

/** A confirmed failure. It names its configuration by position, so that no argument comes from the queue. */
export interface Hit extends Symptom {
  readonly run: number;
  readonly target: string;
  readonly configurationIndex: number;
  readonly sequence: string;
  readonly log: string;
}

/** What shrinking found out about a hit. */
export interface Analysis {
  readonly outcome: SearchReport['outcome'];
  readonly configuration: Configuration;
  /** Those left in the sequence. */
  readonly kinds: readonly Kind[];
  readonly entries: number;
  readonly originalEntries: number;
  readonly calls: number;
  readonly shader: string;
  readonly validation: ValidationOptions;
  readonly command: string;
  readonly versions: readonly string[];
}

export interface Dossier {
  readonly analysis: Analysis;
  readonly files: PackedFiles;
}

export interface SearchTask {
  readonly type: 'search';
  readonly indexes: readonly number[];
  readonly guidance: Guidance | undefined;
}

interface ShrinkTask {
  readonly type: 'shrink';
  readonly hit: Hit;
}

export type Task = SearchTask | ShrinkTask;

export interface Usage {
  /** CPU time of the worker itself, and of the programs that it ran. */
  readonly ownMs: number;
  readonly childMs: number;
  readonly residentBytes: number;
}

export interface TaskResult {
  readonly runs: readonly RunResult[];
  readonly dossier?: Dossier | undefined;
  /** The fault of ours for which a hit has no dossier. */
  readonly fault?: string;
  readonly usage: Usage;
}

/** Carries out tasks, on this machine or on a farm. */
export interface Runner {
  /** How many tasks it should have in hand. It may change. */
  readonly slots: number;
  readonly runsPerTask: number;
  run(task: Task): Promise<TaskResult>;
  /** From now on, shrinking stops at its best result so far. */
  hurry(): void;
  /** Drops the tasks in hand; their promises never settle. */
  close(): Promise<void>;
}
