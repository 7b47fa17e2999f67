// The file of bugs that are already known. Only a finding that is not in it fails a campaign.
import { existsSync } from 'node:fs';
import { z } from 'zod';
import { formatVersionSchema, patternSchema, readChecked } from '../../files/checked-json.ts';
import { readText } from '../../files/read.ts';
import { writeAtomically } from '../../files/write.ts';
import { FAILURE_KINDS } from '../../targets/target.ts';
import { areAlike, familySchema } from './family.ts';
import type { FindingRecord } from './record.ts';

const entrySchema = z
  .looseObject({
    signature: z.string().optional(),
    pattern: patternSchema.optional(),
    /** A target's name or type. */
    target: z.string().optional(),
    kind: z.enum(FAILURE_KINDS).optional(),
    family: familySchema.optional(),
    note: z.string().optional(),
    link: z.string().optional(),
  })
  .refine(({ signature, pattern }) => signature ?? pattern, 'an entry needs a "signature" or a "pattern"');

const entriesSchema = z.array(z.union([z.string().transform((signature): KnownBug => ({ signature })), entrySchema]));

const fileSchema = z.union([
  entriesSchema.transform((bugs) => ({ formatVersion: 1, bugs })),
  z.looseObject({ formatVersion: formatVersionSchema.default(1), bugs: entriesSchema }),
]);

export type KnownBug = z.output<typeof entrySchema>;

type Identifiable = Pick<FindingRecord, 'kind' | 'signature' | 'family' | 'target' | 'targetSpec'>;

function readFile(path: string): z.output<typeof fileSchema> {
  return readText(path).trim() === '' ? { formatVersion: 1, bugs: [] } : readChecked(path, fileSchema);
}

export function readKnown(path: string): KnownBug[] {
  return readFile(path).bugs;
}

export function findKnown(bugs: readonly KnownBug[], finding: Identifiable): KnownBug | undefined {
  const { signature, family } = finding;
  return bugs.find((bug) => {
    if (bug.kind && bug.kind !== finding.kind) return false;
    if (bug.target && bug.target !== finding.target && bug.target !== finding.targetSpec.type) return false;
    if (bug.pattern !== undefined && new RegExp(bug.pattern).test(signature)) return true;
    if (bug.signature === signature) return true;
    return family && (bug.signature === family.signature || (bug.family && areAlike(bug.family, family)));
  });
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
  const file = existsSync(path) ? readFile(path) : { formatVersion: 1, bugs: [] as KnownBug[] };
  const added = findings.map((finding) => {
    const { kind, signature, family, targetSpec } = finding;
    const known = findKnown(file.bugs, finding);
    // The type, not the name, so that the entry still holds when the compiler moves.
    const bug: KnownBug = known ?? { signature, target: targetSpec.type, kind, family };
    const [first, second] = findings.length === 1 && bug.signature === signature ? [remarks, bug] : [bug, remarks];
    Object.assign(bug, { note: first.note ?? second.note, link: first.link ?? second.link });
    if (!known) file.bugs.push(bug);
    return !known;
  });
  writeAtomically(path, `${JSON.stringify(file, null, 2)}\n`);
  return added;
}
