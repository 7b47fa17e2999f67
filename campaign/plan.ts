// Everything that decides what run i is, as plain data: workers get it, and need none of the user's files.
import type { PackedCase, PackedSeed } from '../case/packing.ts';
import type { GenerationOptions } from '../fuzz/variants/generate.ts';
import type { SignatureRule } from '../judge/signature-rules.ts';
import type { TargetSpec } from '../targets/spec.ts';

export interface CorpusShader extends PackedSeed {
  /** The text of `NAME.inputs.json`. */
  readonly inputs: string | undefined;
}

export interface Donor {
  /** Absent for a built-in one. */
  readonly name?: string | undefined;
  readonly module: string;
}

type TargetName = Pick<TargetSpec, 'name' | 'type'>;

export interface Plan {
  readonly randomSeed: number;
  readonly generation: Pick<GenerationOptions, 'length' | 'only' | 'except' | 'portable'>;
  readonly corpus: readonly CorpusShader[];
  /** Present if generated programs are a source. */
  readonly programs?: { readonly targetEnv?: string | undefined } | undefined;
  /** For `check`: run i is case i, and nothing is drawn. */
  readonly cases?: readonly PackedCase[] | undefined;
  readonly donors: readonly Donor[];
  /** The passes that spirv-opt targets are aimed at. */
  readonly passes?: readonly string[] | undefined;
  /** Whether cases are kept for the edges that they reach. */
  readonly coverage?: boolean | undefined;
  /** Only what they are called and what they take: a worker opens its own. */
  readonly targets: readonly (TargetName & Pick<TargetSpec, 'dialect'>)[];
  /** The type of the baseline, which serves every target of that type. */
  readonly baseline?: TargetSpec['type'] | undefined;
  readonly signatures: readonly SignatureRule[];
  /** The most test calls for shrinking one hit, and for reducing its module. */
  readonly shrinkCalls: number;
  readonly reduceCalls: number;
}

/**
 * One's own target for one of another campaign's: that of the same name or else, as paths differ between machines,
 * the only one of its type on both sides. A command is never taken for another.
 */
export function counterpartOf<T extends TargetName>(
  wanted: TargetName,
  all: readonly TargetName[],
  own: readonly T[],
): T | undefined {
  const [ours, theirs] = [own, all].map((targets) => targets.filter(({ type }) => type === wanted.type));
  const isUnambiguous = wanted.type !== 'cmd' && ours.length === 1 && theirs.length === 1;
  return own.find(({ name, type }) => type === wanted.type && (isUnambiguous || name === wanted.name));
}
