// finding.json

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { SOURCES } from '../../case/case.ts';
import { formatVersionSchema, patternSchema, readChecked } from '../../files/checked-json.ts';
import { isFolder, listFolder } from '../../files/folders.ts';
import { InputError } from '../../files/input-error.ts';
import { patternSchema as causePatternSchema } from '../../judge/causes/pattern.ts';
import { FAILURE_KINDS } from '../../judge/outcome.ts';
import { RELAXATIONS, type ValidationOptions } from '../../spirv/environment.ts';
import { TARGET_TYPES } from '../../targets/spec.ts';
import { familySchema } from './family.ts';

export const RECORD_FILE = 'finding.json';

const words = z.array(z.string()).readonly();

const recordSchema = z.object({
  formatVersion: formatVersionSchema,
  id: z.string(),
  kind: z.enum(FAILURE_KINDS),
  target: z.string(),
  signature: z.string(),
  hits: z.number(),
  /** Whether many bugs could share what the target showed. */
  generic: z.boolean(),
  alias: z.string().optional(),
  isRuled: z.boolean().optional(),
  /** What tells it from other findings of its kind, on any night. */
  cause: z.string().optional(),
  /** The signature of its hits, before their cause is known. */
  symptom: z.string().optional(),
  sightings: z
    .array(z.object({ kind: z.enum(FAILURE_KINDS), signature: z.string(), alias: z.string().optional() }))
    .optional(),
  patterns: z.array(causePatternSchema).optional(),
  trigger: words.optional(),
  family: familySchema.optional(),
  /** With `--previous`. The last two are for a finding that did not show that night. */
  status: z.enum(['new', 'still-there', 'back-again', 'fixed', 'untested']).optional(),
  /** With `--baseline`: whether that is without it. */
  regression: z.boolean().optional(),
  reachedBy: words.optional(),
  reducedInstructions: z.number().optional(),
  known: z.object({ note: z.string().optional(), link: z.string().optional() }).optional(),
  command: z.string(),
  configuration: words,
  /** What `reduced.spv` fails with, where that differs from the variant's configuration. */
  reducedConfiguration: words.optional(),
  /** The first pass whose output is bad, or which fails. */
  pass: z.string().optional(),
  /** Whether no single entry can be removed. */
  shrunk: z.boolean(),
  entries: z.number(),
  originalEntries: z.number(),
  calls: z.number(),
  kinds: words,
  /** The kinds of instruction that the reduced module has, beyond those that every module has. */
  instructions: words.default([]),
  source: z.enum(SOURCES).default('corpus'),
  /** The share of calls that show it. */
  rate: z.number().positive().max(1).default(1),
  /** The user's own shaders that the original sequence took code from. */
  donors: words.default([]),
  /** Names the snapshot of guidance that its case was drawn under. */
  guidance: z.string().optional(),
  shader: z.string(),
  campaignSeed: z.number(),
  run: z.number(),
  foundAfterSeconds: z.number(),
  versions: words,
  validation: z.object({
    targetEnv: z.string().optional(),
    ...Object.fromEntries(RELAXATIONS.map((name) => [name, z.boolean().optional()])),
  }) as z.ZodType<ValidationOptions>,
  targetSpec: z.object({
    name: z.string(),
    type: z.enum(TARGET_TYPES),
    location: z.string().optional(),
    args: words.optional(),
    env: z.record(z.string(), z.string()),
    privateEnv: words.default([]),
    cwd: z.string(),
    timeMs: z.number().positive(),
    memoryBytes: z.number().positive(),
  }),
  signatureRules: z.array(z.object({ pattern: patternSchema, signature: z.string().optional() })).readonly(),
  /** A digest of each file as it was written, by which a user's edits are told. */
  files: z.record(z.string(), z.string()).optional(),
});

export type FindingRecord = z.output<typeof recordSchema>;

export function readRecord(folder: string): FindingRecord {
  return readChecked(join(folder, RECORD_FILE), recordSchema);
}

/** The findings that a path stands for: one, a folder of them, or a campaign's. */
export function listFindings(path: string, { mayBeEmpty = false } = {}): string[] {
  if (basename(path) === RECORD_FILE) return [dirname(path)];
  if (!isFolder(path)) throw new InputError(`${path}: there is no such folder`);
  const isFinding = (folder: string): boolean => existsSync(join(folder, RECORD_FILE));
  if (isFinding(path)) return [path];
  const parent = existsSync(join(path, 'findings')) ? join(path, 'findings') : path;
  const found = listFolder(parent)
    .map((name) => join(parent, name))
    .filter(isFinding);
  if (found.length > 0 || parent !== path || mayBeEmpty) return found;
  throw new InputError(`${path}: not a finding or a campaign: it holds no ${RECORD_FILE}`);
}
