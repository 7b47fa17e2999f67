// What a campaign keeps under `state/`. It is the truth: findings and reports are written from it, and can be again.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf, type PackedFiles } from '../../case/packing.ts';
import { InputError } from '../../files/input-error.ts';
import { parseJson } from '../../files/json.ts';
import { readParsed } from '../../files/read.ts';
import type { KnownBug } from '../findings/known.ts';
import type { SignatureRule } from '../plan.ts';
import type { Steering } from '../schedule/steering.ts';
import type { Hit } from '../tasks.ts';
import type { Ledger } from './ledger.ts';

const FORMAT_VERSION = 1;

export interface Shard {
  /** From 0. */
  readonly index: number;
  readonly count: number;
}

/** What must stay the same for run i to be the same, by the name that an error gives it. */
export type Identity = Readonly<Record<string, unknown>>;

/** One campaign's share of a folder. A merged report has several. */
export interface Part {
  readonly seed: number;
  readonly shard: Shard;
  readonly identity: Identity;
}

/** How far a campaign has come. */
export interface Progress {
  /** Names its queue on a farm. */
  readonly id: string;
  /** Absent without guidance. */
  readonly steering: Steering | undefined;
  /** The elapsed time at which the current `--time` began. */
  budgetStartMs: number;
}

export interface State {
  readonly parts: readonly Part[];
  /** Absent in a merged report. */
  readonly progress: Progress | undefined;
  /** Whether the budget was used up. */
  complete: boolean;
  known: readonly KnownBug[];
  readonly signatureRules: readonly SignatureRule[];
  readonly ledger: Ledger;
}

/** A sample's file: the hit and, once it is shrunk, the files of its finding. */
export interface StoredSample {
  readonly hit: Hit;
  readonly files?: PackedFiles;
}

export const statePath = (folder: string): string => join(folder, 'state', 'campaign.json');
export const samplePath = (folder: string, name: string): string => join(folder, 'state', 'samples', `${name}.json`);

/** With a digest, by which a damaged or edited file is told. */
export function seal(content: unknown): string {
  return JSON.stringify({ formatVersion: FORMAT_VERSION, digest: digestOf(content), content });
}

function unseal<T>(path: string): T {
  return readParsed(path, (text) => {
    const { formatVersion, digest, content } = Object(parseJson(text));
    if (formatVersion > FORMAT_VERSION) throw new InputError(`format version ${formatVersion} needs a newer spvmorph`);
    if (content === undefined || digest !== digestOf(content))
      throw new InputError('the file is damaged or was edited');
    return content;
  });
}

export function holdsCampaign(folder: string): boolean {
  return existsSync(statePath(folder));
}

export function readState(folder: string): State {
  if (holdsCampaign(folder)) return unseal(statePath(folder));
  throw new InputError(`${folder}: ${existsSync(folder) ? "not a campaign's folder" : 'there is no such folder'}`);
}

export function readSample(folder: string, name: string): StoredSample {
  return unseal(samplePath(folder, name));
}
