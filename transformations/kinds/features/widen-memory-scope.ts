import { Op, Scope } from '../../../spirv/enums.generated.ts';
import type { Module } from '../../../spirv/module.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { fixedWordOf } from '../../shared/values/constant-values.ts';
import { drawOrder, ORDER_BITS, type Order, orderOf, scopesOf } from './memory-order.ts';

const NARROW_TO_WIDE: readonly Scope[] = [
  Scope.Invocation,
  Scope.Subgroup,
  Scope.Workgroup,
  Scope.QueueFamily,
  Scope.Device,
];

/**
 * Gives an atomic or a barrier a wider memory scope; a barrier's execution scope stays.
 * Meaning is preserved: it still synchronises with every invocation that it did before.
 */
export const widenMemoryScope = defineTransformation({
  kind: 'widen_memory_scope',
  summary: 'Gives an atomic or a barrier a wider memory scope.',
  weight: 1,
  freshIds: () => [],

  check(context, { instruction, scopeId }) {
    const old = orderOf(context, locate(context.module, instruction));
    if (!old) return refuse('not-an-atomic-or-barrier');
    const isWider = widerScopes(context.module, old).includes(fixedWordOf(context, scopeId) ?? Scope.Invocation);
    return isWider ? accept(old) : refuse('not-wider');
  },

  apply({ edit }, { instruction, slot }, { scopeId }) {
    edit.setOperand(instruction, slot, scopeId);
  },

  propose(proposer) {
    const { module, choose, supply } = proposer;
    const suits = (order: Order): boolean => widerScopes(module, order).length > 0;
    // With one scope to give, what we add could not be widened.
    const old =
      (scopesOf(module).length > 1 || module.withOpcode(Op.AtomicLoad).length > 0) && drawOrder(proposer, suits);
    if (!old) return undefined;
    return {
      instruction: descriptorOf(old.instruction),
      scopeId: supply.integer(choose.oneOf(widerScopes(module, old))),
    };
  },
});

function widerScopes(module: Module, { instruction, scope, semantics }: Order): Scope[] {
  // The memory scope of a control barrier that orders no memory means nothing.
  if (instruction.opcode === Op.ControlBarrier && (semantics & ORDER_BITS) === 0) return [];
  const rank = NARROW_TO_WIDE.indexOf(scope);
  return rank < 0 ? [] : scopesOf(module).filter((other) => NARROW_TO_WIDE.indexOf(other) > rank);
}
