import { isFailure, type Outcome } from './outcome.ts';
import { normalise } from './signature.ts';

/** Gives a failure whose log matches `pattern` another signature: `signature`, or else the matched text. */
export interface SignatureRule {
  readonly pattern: string;
  readonly signature?: string | undefined;
}

/** The first rule that matches the failure's log or signature decides. A group narrows the text that is kept. */
export function withSignatureRules(outcome: Outcome, rules: readonly SignatureRule[]): Outcome {
  if (!isFailure(outcome)) return outcome;
  for (const { pattern, signature } of rules) {
    const expression = new RegExp(pattern, 'm');
    const match = expression.exec(outcome.log) ?? expression.exec(outcome.signature);
    if (match)
      return {
        ...outcome,
        generic: false,
        isRuled: true,
        alias: undefined,
        signature: signature ?? match[1] ?? normalise(match[0]),
      };
  }
  return outcome;
}
