// The findings of the campaign that `--previous` names, which are tried before anything else.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { type PackedFiles, pack, packCase } from '../../case/packing.ts';
import { isFolder } from '../../files/folders.ts';
import { InputError } from '../../files/input-error.ts';
import type { TargetDescription } from '../../targets/spec.ts';
import { counterpartOf } from '../plan.ts';
import { isPlainName } from '../state/folder.ts';
import { filesOfFinding } from '../state/loading.ts';
import type { PackedFinding } from '../tasks.ts';
import { identityOfCause } from './findings.ts';
import { type FindingRecord, listFindings, RECORD_FILE } from './record.ts';
import { readFinding } from './repro.ts';

/** What the state keeps of one. */
export interface EarlierEntry extends Pick<FindingRecord, 'id' | 'target' | 'kind' | 'cause' | 'signature'> {
  readonly wasFixed: boolean;
  /** Absent or `untested` until it has been tried. */
  outcome?: 'still-there' | 'fixed' | 'untested';
  detail?: string | undefined;
}

export interface EarlierFinding extends PackedFinding {
  readonly files: PackedFiles;
  /** Whether this campaign has a target for it, whose name its record then has. */
  readonly hasTarget: boolean;
}

/** Those that are fixed or untested are kept here, so that a later night tries them too. */
export const earlierPath = (folder: string): string => join(folder, 'state', 'earlier');

export function readEarlier(folder: string, out: string, targets: readonly TargetDescription[]): EarlierFinding[] {
  if (!isFolder(folder) || !existsSync(join(folder, 'summary.json')))
    throw new InputError(`${folder}: ${existsSync(folder) ? "not a campaign's folder" : 'there is no such folder'}`);
  if (existsSync(out) && realpathSync(out) === realpathSync(folder))
    throw new InputError(
      `${folder}: --previous and --out name one folder; without --previous, the campaign in it resumes`,
    );
  const parents = [join(folder, 'findings'), earlierPath(folder)].filter(isFolder);
  const stored = parents.flatMap((parent) => listFindings(parent, { mayBeEmpty: true })).map(readFinding);
  const theirs = [
    ...new Map(stored.map(({ record }) => [record.target, { ...record.targetSpec, name: record.target }])).values(),
  ];
  const found = new Map<string, EarlierFinding>();
  for (const { folder: path, record: old, case: given, words, reduced } of stored) {
    if (!isPlainName(old.id)) throw new InputError(`${path}: its id cannot name a folder`);
    // Only the user's own target is ever run, so one command may well be taken for another.
    const isOnly = theirs.length === 1 && targets.length === 1 && targets[0].type === old.targetSpec.type;
    const spec = isOnly ? targets[0] : counterpartOf({ ...old.targetSpec, name: old.target }, theirs, targets);
    const record = spec ? { ...old, target: spec.name, targetSpec: spec } : old;
    const { [RECORD_FILE]: _, ...files } = filesOfFinding(path) ?? {};
    const packed = { record, case: packCase(given), variant: pack(words), reduced: reduced && packCase(reduced) };
    if (!found.has(identityOfCause(record)))
      found.set(identityOfCause(record), { ...packed, files, hasTarget: !!spec });
  }
  return [...found.values()];
}

export function entryOf({ record: { id, target, kind, cause, signature, status } }: EarlierFinding): EarlierEntry {
  return { id, target, kind, cause, signature, wasFixed: status === 'fixed' };
}
