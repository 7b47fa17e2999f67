// How version 1 of the known bugs names a bug with a generic signature: by the last pass and the kinds that led to it.
import { z } from 'zod';
import type { Symptom } from '../../judge/outcome.ts';
import { themes } from '../../transformations/registry.ts';
import type { Analysis } from '../tasks.ts';

export const familySchema = z.object({
  /** The generic one. */
  signature: z.string(),
  /** The last of a minimal pass list. */
  pass: z.string().optional(),
  kinds: z.array(z.string()),
});

export type Family = z.output<typeof familySchema>;

/** Kinds that nearly every sequence needs, and which so say nothing about the bug. */
const SUPPORTING = new Set<string>(['split_block', ...themes.Declarations.map(({ kind }) => kind)]);
const KINDS_IN_SIGNATURE = 6;

export function familyOf({ kind, signature, generic }: Symptom, analysis: Analysis): Family | undefined {
  const { outcome, targetSpec, kinds, entries, instructions, configuration } = analysis;
  const isShrunk = outcome === 'complete' || outcome === 'out-of-calls';
  if (!generic || !isShrunk || (kind !== 'wrong-result' && targetSpec.type === 'cmd')) return undefined;
  const hasPasses = targetSpec.type === 'spirv-opt';
  const telling = kinds.filter((name) => !SUPPORTING.has(name));
  const marks = entries === 0 ? instructions : telling.length > 0 ? telling : kinds;
  return {
    signature,
    pass: hasPasses ? configuration.at(-1) : undefined,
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
