// What tells one bug from another, and stays the same from night to night.
import type { Symptom } from '../outcome.ts';
import type { Essence } from './experiments.ts';
import type { Pattern } from './pattern.ts';

export interface Cause {
  /** Two failures of one kind with the same key are one bug. */
  readonly key: string;
  /** The same for people. It differs only where a tool's message says more than the key, but may vary. */
  readonly signature: string;
  readonly pattern?: Pattern | undefined;
}

/** A cause with every pattern under which it has been seen. */
export interface FiledCause {
  readonly key: string;
  readonly patterns: readonly Pattern[];
}

/** Where spirv-opt checks what any pass may have spoilt, and an exception that comes with no stack. */
const SHARED_CHECK =
  /^uncaught std::|^Assertion .* failed in spvtools::(?:Optimizer::|opt::(?:Pass|PassManager|IRContext|Instruction|CFG|analysis::\w+)::)/;

/** Most assertions and stacks say where a bug is. A validator's complaint or a wrong number does not, and the pass does. */
export function needsPass({ kind, generic, isRuled, signature, pass }: Symptom): boolean {
  const isShared = kind === 'crash' && pass !== undefined && SHARED_CHECK.test(signature);
  return generic || ((kind === 'invalid-output' || isShared) && !isRuled);
}

/** Whether hits with this symptom may have several causes, which only their instructions tell apart. */
export function isMixed(symptom: Symptom): boolean {
  return symptom.generic || (needsPass(symptom) && symptom.pass === undefined);
}

/** All that the symptom itself says. */
export function plainKeyOf(symptom: Symptom): string {
  const { kind, generic, signature, pass } = symptom;
  // Whether a wrong value is also an undefined one depends on what happens to read it.
  const words = kind === 'wrong-result' && generic ? 'wrong result' : signature;
  return needsPass(symptom) && pass ? `${words} in ${pass}` : words;
}

/** Symptoms of one scope may come from one cause, as one bad rewrite draws several complaints from a validator. */
export function scopeOf(symptom: Symptom): string {
  return `${symptom.kind} ${symptom.generic ? plainKeyOf(symptom) : ''}`;
}

export function causeOf(symptom: Symptom, essence?: Essence): Cause {
  const plain = plainKeyOf(symptom);
  if (!essence || !isMixed(symptom)) return { key: plain, signature: plain };
  const { pattern, rewrite, needs } = essence;
  if (!symptom.generic) return rewrite ? { key: rewrite, signature: plain, pattern } : { key: plain, signature: plain };
  const key = `${plain}${rewrite ? `: ${rewrite}` : ''}${needs.length > 0 ? `, with ${needs.join(', ')}` : ''}`;
  return { key, signature: key, pattern };
}
