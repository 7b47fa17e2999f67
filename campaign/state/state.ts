// What a campaign keeps under `state/`. It is the truth: findings and reports are written from it, and can be again.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../../case/digest.ts';
import type { PackedFiles } from '../../case/packing.ts';
import { InputError } from '../../files/input-error.ts';
import { parseJson } from '../../files/json.ts';
import { readParsed } from '../../files/read.ts';
import type { SignatureRule } from '../../judge/signature-rules.ts';
import type { EarlierEntry } from '../findings/earlier.ts';
import type { KnownBug } from '../findings/known.ts';
import type { RunProgress, Shard } from '../schedule/runs.ts';
import type { Steering } from '../schedule/steering.ts';
import type { PackedHit } from '../tasks.ts';
import type { Ledger } from './ledger.ts';

export const STATE_VERSION = 2;

/** What must stay the same for run i to be the same, by the name that an error gives it. */
export type Identity = Readonly<Record<string, unknown>>;

/** One campaign's share of a folder. A merged report has several. */
export interface Part {
  readonly seed: number;
  readonly shard: Shard;
  readonly identity: Identity;
}

/** How far a campaign has come. */
export interface Progress extends RunProgress {
  /** Names its queue on a farm. */
  readonly id: string;
  /** Absent without guidance. */
  steering: Steering | undefined;
  /** The elapsed time at which the current `--time` began. */
  budgetStartMs: number;
}

export interface State {
  parts: readonly Part[];
  /** Absent in a merged report. */
  readonly progress: Progress | undefined;
  /** Whether the budget was used up. */
  complete: boolean;
  /** Whether it had no budget, and was stopped as such a campaign is meant to be. */
  wasStoppedByHand?: boolean;
  known: readonly KnownBug[];
  signatureRules: readonly SignatureRule[];
  /** The findings of the campaign that `--previous` named. */
  earlier?: EarlierEntry[] | undefined;
  /** The name of the baseline. */
  readonly baseline?: string | undefined;
  readonly ledger: Ledger;
}

/** A sample's file: the hit and, once it is shrunk, the files of its finding. */
export interface StoredSample {
  readonly hit?: PackedHit;
  /** A hit as version 1 stored it, which becomes a case once the corpus is at hand. */
  readonly releasedHit?: unknown;
  readonly files?: PackedFiles | undefined;
}

/** The state is written twice, so that damage to one file costs nothing. */
export const statePaths = (folder: string): string[] =>
  ['campaign.json', 'campaign.copy.json'].map((name) => join(folder, 'state', name));
export const samplePath = (folder: string, name: string): string => join(folder, 'state', 'samples', `${name}.json`);

/** It is not damage, so nothing may be rebuilt over it. */
export class NewerFormat extends InputError {}

/** With a digest, by which a damaged or edited file is told. */
export function seal(content: unknown): string {
  return JSON.stringify({ formatVersion: STATE_VERSION, digest: digestOf(content), content });
}

export function unseal<T>(path: string): { formatVersion: number; content: T } {
  const { formatVersion, digest, content } = Object(readParsed(path, parseJson));
  if (formatVersion > STATE_VERSION)
    throw new NewerFormat(`${path}: format version ${formatVersion} needs a newer spvmorph`);
  if (content === undefined || digest !== digestOf(content))
    throw new InputError(`${path}: the file is damaged or was edited`);
  return { formatVersion, content };
}

export function hasStateFile(folder: string): boolean {
  return statePaths(folder).some((path) => existsSync(path));
}
