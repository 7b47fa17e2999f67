// What one call of a target came to, before anyone is blamed for it.
import type { Case, NamedSeed } from '../case/case.ts';
import { referencesOf } from '../case/reference.ts';
import type { Files } from '../files/write.ts';
import type { Oracle } from '../interpreter/oracle.ts';
import { moduleOf } from '../replay/variant-module.ts';
import type { Edges } from '../targets/target.ts';

export const FAILURE_KINDS = ['crash', 'hang', 'error', 'invalid-output', 'wrong-result'] as const;
export type FailureKind = (typeof FAILURE_KINDS)[number];

/** What tells one failure from another. */
export interface Symptom {
  readonly kind: FailureKind;
  /** The same for every hit of one bug; see signature.ts. */
  readonly signature: string;
  /** Many bugs may share the signature, as with a wrong result, so its hits are told apart by their instructions. */
  readonly generic: boolean;
  /** A crash's first complaint, where its signature is a later one. A file of known bugs may name it by either. */
  readonly alias?: string | undefined;
  /** A user's pattern gave the signature, so all that have it are one bug. */
  readonly isRuled?: boolean | undefined;
  /** The first pass of the list that fails or gives a bad module. */
  readonly pass?: string | undefined;
}

export interface Failure extends Symptom {
  readonly log: string;
  /** It rests on a quick reading of source code, which is no evidence yet. */
  readonly isPreviewed?: boolean | undefined;
  /** The module that the target wrote. It is not masked, so it is only ever read. */
  readonly output?: Uint8Array | undefined;
  /** What the target wrote, pictures and the like. Called only for a failure that is filed. */
  readonly files?: (() => Files) | undefined;
}

export interface Pass {
  readonly kind: 'pass';
  /** Whether results were compared. If not, the call was a test for crashes and invalid output alone. */
  readonly compared: boolean;
  /** Why not, where the target did give results. It holds no ids. */
  readonly whyNot?: string | undefined;
  readonly edges?: Edges | undefined;
}

/** The target lacks something that the module needs, which is no bug. The reason holds no ids. */
export interface Skip {
  readonly kind: 'skip';
  readonly reason: string;
}

export type Outcome = (Pass & Pick<Failure, 'output'> & { readonly printed?: string }) | Skip | Failure;

export function isFailure(outcome: Outcome): outcome is Failure {
  return outcome.kind !== 'pass' && outcome.kind !== 'skip';
}

export function symptomOf({ kind, signature, generic, alias, isRuled, pass }: Symptom): Symptom {
  return { kind, signature, generic, alias, isRuled, pass };
}

export function keyOf({ kind, signature }: Pick<Symptom, 'kind' | 'signature'>): string {
  return `${kind} ${signature}`;
}

/** A build with other symbols or assertions words the same crash differently, or not at all. */
export function looksLike(filed: Symptom, now: Symptom): boolean {
  const isNamedAlike = [now.signature, now.alias].includes(filed.signature);
  return now.kind === filed.kind && (isNamedAlike || now.generic || filed.generic);
}

/** A module to try on a target. */
export interface Subject {
  readonly words: Uint32Array;
  readonly seed: NamedSeed;
  /** What it must compute, on each set of inputs on which it is well defined. */
  readonly references: readonly Oracle[];
}

export function subjectOf(given: Case): Subject {
  return { words: moduleOf(given), seed: given.seed, references: referencesOf(given) };
}
