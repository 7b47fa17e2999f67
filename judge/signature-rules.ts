import type { SignatureRule } from '../campaign/plan.ts';
import { isFailure, type Outcome } from '../targets/target.ts';
import { normalise } from './signature.ts';

/** The first rule that matches the failure's log or signature decides. A group narrows the text that is kept. */
export function withSignatureRules(outcome: Outcome, rules: readonly SignatureRule[]): Outcome {
  if (!isFailure(outcome)) return outcome;
  for (const { pattern, signature } of rules) {
    const expression = new RegExp(pattern, 'm');
    const match = expression.exec(outcome.log) ?? expression.exec(outcome.signature);
    if (match) return { ...outcome, generic: false, signature: signature ?? match[1] ?? normalise(match[0]) };
  }
  return outcome;
}
