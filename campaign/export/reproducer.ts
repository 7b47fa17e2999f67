// What a regression test is made from. A finding is data that anyone may have written.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { bareCaseOf } from '../../case/reference.ts';
import { readShader } from '../../corpus/shader.ts';
import { InputError, naming } from '../../files/input-error.ts';
import { type Subject, subjectOf } from '../../judge/outcome.ts';
import { newestMinorVersionOf } from '../../spirv/environment.ts';
import type { Configuration } from '../../targets/target.ts';
import { type FindingRecord, readRecord } from '../findings/record.ts';

/** A finding's own time limit is heeded up to this. */
const LONGEST_MS = 600_000;
const LONGEST_NOTE = 200;

/** The module that fails. Its seed is the module whose results it owes, which for a reduced one is itself. */
export interface Reproducer extends Subject {
  readonly folder: string;
  readonly record: FindingRecord;
  readonly configuration: Configuration;
  readonly timeMs: number;
}

/** A test, and what its user must know about it. */
export interface Exported {
  readonly text: string;
  readonly caveats: readonly string[];
}

function reproducerOf(folder: string, record: FindingRecord, isReduced: boolean): Reproducer {
  const { validation, targetSpec, kind } = record;
  const seed = readShader(join(folder, isReduced ? 'reduced.spv' : 'seed.spv'), validation);
  const { words } = isReduced ? seed : readShader(join(folder, 'variant.spv'), validation);
  const start = naming(seed.path, () => bareCaseOf(seed));
  if (kind === 'wrong-result' && start.whyNotRun)
    throw new InputError(`${seed.path}: the right result is unknown, as it cannot be run: ${start.whyNotRun}`);
  const configuration = (isReduced && record.reducedConfiguration) || record.configuration;
  const timeMs = Math.ceil(Math.min(2 * targetSpec.timeMs, LONGEST_MS));
  return { ...subjectOf(start), words, folder, record, configuration, timeMs };
}

/** The reduced module where the finding has one, with its inputs if they matter, and else the variant. */
export function readReproducer(folder: string): Reproducer {
  const record = readRecord(folder);
  const { targetEnv } = record.validation;
  if (targetEnv !== undefined) naming(folder, () => newestMinorVersionOf(targetEnv));
  const needed = ['reduced.spv', ...(record.kind === 'wrong-result' ? ['reduced.inputs.json'] : [])];
  const isReduced = needed.every((name) => existsSync(join(folder, name)));
  return reproducerOf(folder, record, isReduced);
}

export function variantBehind({ folder, record }: Reproducer): Reproducer {
  return reproducerOf(folder, record, false);
}

/** One line that cannot end a comment or continue it, in C++, JavaScript or AmberScript. */
export function commentText(text: string): string {
  const line = text.replace(/[^ -~]|\\|(?<=\?)\?/g, '.');
  return line.length > LONGEST_NOTE ? `${line.slice(0, LONGEST_NOTE)}...` : line;
}

/** The comment that opens a test. The finding's command and variables stay out, as old ones may hold secrets. */
export function notesOn({ record }: Reproducer, caveats: readonly string[]): string[] {
  const { id, kind, signature, pass, targetSpec } = record;
  return [
    `A regression test for spvmorph's finding ${id}.`,
    `Target: ${targetSpec.type}${pass ? `, in ${pass}` : ''}`,
    `Failure: ${kind}: ${signature}`,
    ...caveats,
  ].map(commentText);
}
