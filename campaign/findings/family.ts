// Tells apart the shrunk hits of a generic signature, such as a wrong result.
import { z } from 'zod';
import { themes } from '../../transformations/registry.ts';
import type { Bucket } from '../state/ledger.ts';
import type { Analysis } from '../tasks.ts';

export const familySchema = z.object({
  /** The generic one. */
  signature: z.string(),
  /** The last of a minimal pass list, which is the pass that goes wrong. */
  pass: z.string().optional(),
  kinds: z.array(z.string()),
});

export type Family = z.output<typeof familySchema>;

/** Kinds that nearly every sequence needs, and which so say nothing about the bug. */
const SUPPORTING = new Set<string>(['split_block', ...themes.Declarations.map(({ kind }) => kind)]);
const KINDS_IN_SIGNATURE = 6;

export function familyOf({ kind, signature }: Bucket, analysis: Analysis, hasPasses: boolean): Family {
  const telling = analysis.kinds.filter((name) => !SUPPORTING.has(name));
  // A seed that fails by itself has no steps, and is known by the instructions that it cannot do without.
  const marks = analysis.entries === 0 ? analysis.instructions : telling.length > 0 ? telling : analysis.kinds;
  return {
    signature,
    pass: hasPasses ? analysis.configuration.at(-1) : undefined,
    kinds: hasPasses && kind !== 'wrong-result' ? [] : [...marks],
  };
}

/** One bug can be reached in several ways, so one kind in common is enough. */
export function areAlike(a: Family, b: Family): boolean {
  const overlap = a.kinds.length + b.kinds.length === 0 || a.kinds.some((kind) => b.kinds.includes(kind));
  return a.signature === b.signature && a.pass === b.pass && overlap;
}

export function signatureOf({ signature, pass, kinds }: Family): string {
  const steps = kinds.slice(0, KINDS_IN_SIGNATURE).join(', ');
  return `${signature}${pass ? ` in ${pass}` : ''}${steps ? `, with ${steps}` : ''}`;
}
