import type { Generation } from '../generation.ts';
import type { Family } from '../policy.ts';

/** Writes up to so many statements of any kind that suits the scope. With `prefers`, of those that need one of its opcodes, if any suits. */
export type WriteInner = (count: number, prefers?: readonly string[]) => void;

export interface Statement {
  readonly family: Family;
  readonly weight: number;
  /** The opcodes and capabilities that it cannot do without. */
  readonly needs?: readonly string[];
  suits?(gen: Generation): boolean;
  write(gen: Generation, inner: WriteInner): void;
}

export const mayNest = ({ scope, isFull }: Generation): boolean => scope.nesting > 0 && !isFull;

/** Whether every invocation comes here, once. */
export function isReachedByAll({ body, main, scope, policy, hasLostInvocations }: Generation): boolean {
  return body === main && scope.nesting === policy.nesting && !hasLostInvocations;
}
