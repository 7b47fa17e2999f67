// Everything that decides what run i is, as plain data: workers get it, and need none of the user's files.
import type { PackedSeed } from '../case/packing.ts';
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

export interface Plan {
  readonly randomSeed: number;
  readonly generation: Pick<GenerationOptions, 'length' | 'only' | 'except' | 'portable'>;
  readonly corpus: readonly CorpusShader[];
  readonly donors: readonly Donor[];
  /** Only what they are called: a worker opens its own. */
  readonly targets: readonly Pick<TargetSpec, 'name' | 'type'>[];
  readonly signatures: readonly SignatureRule[];
  /** The most test calls for shrinking one hit, and for reducing its module. */
  readonly shrinkCalls: number;
  readonly reduceCalls: number;
}
