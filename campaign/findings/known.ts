// The file of bugs that are already known. Only a finding that is not in it fails a campaign.
import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { z } from 'zod';
import { formatVersionSchema, patternSchema, readChecked } from '../../files/checked-json.ts';
import { InputError } from '../../files/input-error.ts';
import { formatJson } from '../../files/json.ts';
import { readBytes, readText } from '../../files/read.ts';
import { writeAtomically } from '../../files/write.ts';
import { patternSchema as causePatternSchema, overlap } from '../../judge/causes/pattern.ts';
import { FAILURE_KINDS, type FailureKind } from '../../judge/outcome.ts';
import { maskSignature } from '../../judge/signature.ts';
import type { Secrets } from '../../targets/secrets.ts';
import { portableNameOf } from '../../targets/spec.ts';
import { areAlike, familySchema, signatureOf } from './family.ts';
import type { FindingRecord } from './record.ts';

const entrySchema = z.looseObject({
  signature: z.string().optional(),
  pattern: patternSchema.optional(),
  /** A target's name or type. */
  target: z.string().optional(),
  kind: z.enum(FAILURE_KINDS).optional(),
  /** As `known` writes it. An entry that has one does not match by its signature. */
  cause: z.string().optional(),
  /** Beside `cause`: the instructions that set it off, which find it under a wider or narrower name. */
  triggers: z.array(causePatternSchema).optional(),
  family: familySchema.optional(),
  note: z.string().optional(),
  link: z.string().optional(),
});

const entriesSchema = z.array(z.union([z.string().transform((signature): KnownBug => ({ signature })), entrySchema]));

const fileSchema = z.union([
  entriesSchema.transform((bugs) => ({ formatVersion: 1, bugs })),
  z.looseObject({ formatVersion: formatVersionSchema.default(1), bugs: entriesSchema }),
]);

export type KnownBug = z.output<typeof entrySchema>;

export type Identifiable = Pick<
  FindingRecord,
  | 'kind'
  | 'signature'
  | 'generic'
  | 'alias'
  | 'cause'
  | 'symptom'
  | 'sightings'
  | 'patterns'
  | 'family'
  | 'target'
  | 'targetSpec'
>;

/** A pattern that matches all of these tells no bug from another. */
const UNRELATED = ['SIGSEGV', 'wrong result', 'exit status 3', 'Block _ is not reachable', 'qq'];

/** Why an entry matches nothing, if it has a slip that could otherwise hide every bug. */
export function slipIn(bug: KnownBug): string | undefined {
  const { signature, pattern, kind, target, cause } = bug;
  const stray = Object.keys(bug).find((key) => !(key in entrySchema.shape));
  if (stray !== undefined) return `it has the unknown key "${stray}"`;
  if (signature === undefined && pattern === undefined) return 'it has no "signature" and no "pattern"';
  const empty = Object.entries({ signature, pattern, target, cause }).find(([, text]) => text?.trim() === '');
  if (empty) return `its "${empty[0]}" is empty`;
  const matchesAll = pattern !== undefined && UNRELATED.every((text) => new RegExp(pattern).test(text));
  return matchesAll && !kind ? 'its "pattern" matches every signature, and it names no "kind"' : undefined;
}

function isSetOffAlike({ cause = '', triggers = [] }: KnownBug, finding: Identifiable): boolean {
  // The name of a generic cause begins with its symptom and its pass.
  const [one, other] = [cause, finding.cause ?? ''].map((name) => (finding.generic ? name.split(/: |, with /)[0] : ''));
  return one === other && triggers.some((trigger) => finding.patterns?.some((pattern) => overlap(trigger, pattern)));
}

export class KnownBugs {
  private readonly sound: readonly KnownBug[];

  /** `commands` is how many of the campaign's targets are commands. */
  constructor(
    bugs: readonly KnownBug[],
    private readonly commands = 1,
  ) {
    this.sound = bugs.filter((bug) => !slipIn(bug));
  }

  find(finding: Identifiable): KnownBug | undefined {
    const { kind, signature, alias, cause, symptom, sightings = [], family, targetSpec } = finding;
    // Commands have nothing in common, so of several, "cmd" does not say whose SIGSEGV or wrong result is meant.
    const isAmbiguous = targetSpec.type === 'cmd' && this.commands > 1 && finding.generic;
    const targets = isAmbiguous ? [finding.target] : [finding.target, targetSpec.type, portableNameOf(targetSpec)];
    const bugs = this.sound.filter((bug) => !bug.target || targets.includes(bug.target));
    const naming = (wanted: FailureKind, names: readonly (string | undefined)[]): KnownBug | undefined =>
      bugs.find((bug) => {
        if (bug.kind && bug.kind !== wanted) return false;
        if (bug.cause !== undefined) return wanted === kind && (bug.cause === cause || isSetOffAlike(bug, finding));
        const isNamed = (name?: string): boolean =>
          name !== undefined && (name === bug.signature || (!!bug.pattern && new RegExp(bug.pattern).test(name)));
        return names.some(isNamed) || (family && bug.family && areAlike(bug.family, family));
      });
    const direct = naming(kind, [signature, alias, symptom, family && signatureOf(family)]);
    // Where a later pass chokes on the bug, an entry may name only that. It holds if it covers every way that the bug has shown.
    const indirect = sightings.map((seen) => naming(seen.kind, [seen.signature, seen.alias]));
    return direct ?? (indirect.every(Boolean) ? indirect[0] : undefined);
  }
}

/** The entries as they may be stored, and as they match signatures that are made from masked logs. */
export function maskKnown(bugs: readonly KnownBug[], secrets: Secrets): KnownBug[] {
  const mask = (key: string, text: string): string =>
    key === 'signature' || key === 'cause' || key === 'pattern'
      ? maskSignature(text, secrets)
      : key === 'kind'
        ? text
        : secrets.mask(text);
  return bugs.map((bug) =>
    Object.fromEntries(
      Object.entries(bug).map(([key, value]) => [key, typeof value === 'string' ? mask(key, value) : value]),
    ),
  );
}

function readFile(path: string): z.output<typeof fileSchema> {
  return readText(path).trim() === '' ? { formatVersion: 1, bugs: [] } : readChecked(path, fileSchema);
}

export function readKnown(path: string): KnownBug[] {
  return readFile(path).bugs;
}

function readForRewriting(path: string): z.output<typeof fileSchema> {
  if (!existsSync(path)) return { formatVersion: 1, bugs: [] };
  const bytes = readBytes(path);
  if (isUtf8(bytes) || getBOMEncoding(bytes)?.startsWith('utf-16')) return readFile(path);
  throw new InputError(`${path}: it is not UTF-8, so writing it again would lose some of its text; save it as UTF-8`);
}

/**
 * Creates the file if need be. Answers, for each finding, whether it was new to the file. A remark that is there is
 * replaced only for a single finding, in an entry of its own.
 */
export function addKnown(
  path: string,
  findings: readonly Identifiable[],
  remarks: Pick<KnownBug, 'note' | 'link'>,
): boolean[] {
  const file = readForRewriting(path);
  const commands = new Set(findings.flatMap(({ target, targetSpec }) => (targetSpec.type === 'cmd' ? target : [])))
    .size;
  const added = findings.map((finding) => {
    const { kind, signature, cause, generic, family, targetSpec } = finding;
    const known = new KnownBugs(file.bugs, commands).find(finding);
    // A type still holds when the compiler moves. A command has only its name to tell it from other commands.
    const target = targetSpec.type === 'cmd' ? finding.target : portableNameOf(targetSpec);
    const isByFamily =
      family && signature === signatureOf(family) && !finding.patterns?.length && signature !== family.signature;
    const bug: KnownBug = known ?? {
      signature,
      target,
      kind,
      ...(isByFamily
        ? { family }
        : {
            cause: generic || kind === 'invalid-output' ? cause : undefined,
            triggers: finding.patterns?.length ? finding.patterns : undefined,
          }),
    };
    const [first, second] = findings.length === 1 && bug.signature === signature ? [remarks, bug] : [bug, remarks];
    Object.assign(bug, { note: first.note ?? second.note, link: first.link ?? second.link });
    if (!known) file.bugs.push(bug);
    return !known;
  });
  writeAtomically(path, formatJson(file), { flush: true });
  return added;
}
