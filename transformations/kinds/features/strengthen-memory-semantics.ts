import { MemorySemantics, Scope } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { fixedWordOf } from '../../shared/values/constant-values.ts';
import {
  CLASS_BITS,
  classBitsOf,
  drawClassBits,
  drawOrder,
  ORDER_BITS,
  type Order,
  orderOf,
  ordersFor,
} from './memory-order.ts';

/**
 * Makes an atomic or a barrier acquire or release more, or order more classes of memory.
 * Meaning is preserved: every execution that the stronger form allows, the weaker one allowed too.
 */
export const strengthenMemorySemantics = defineTransformation({
  kind: 'strengthen_memory_semantics',
  summary: 'Makes an atomic or a barrier order more memory, or order it more strongly.',
  weight: 1,
  freshIds: () => [],

  check(context, { instruction, semanticsId }) {
    const old = orderOf(context, locate(context.module, instruction));
    if (!old) return refuse('not-an-atomic-or-barrier');
    if (old.scope === Scope.Invocation) return refuse('invocation-scope-is-relaxed');
    const semantics = fixedWordOf(context, semanticsId) ?? 0;
    const changed = (semantics ^ old.semantics) & ~ORDER_BITS;
    const onlyAddsClasses = (changed & ~classBitsOf(context.module)) === 0 && (changed & old.semantics) === 0;
    const isStronger =
      semantics !== old.semantics &&
      onlyAddsClasses &&
      (semantics & CLASS_BITS) !== 0 &&
      strongerOrders(old).includes(semantics & ORDER_BITS);
    return isStronger ? accept(old) : refuse('not-stronger');
  },

  apply({ edit }, { instruction, slot }, { semanticsId }) {
    edit.setOperand(instruction, slot + 1, semanticsId);
  },

  propose(proposer) {
    const { module, choose, supply } = proposer;
    const strongest = MemorySemantics.AcquireRelease | classBitsOf(module);
    const old = drawOrder(
      proposer,
      (order) => order.scope !== Scope.Invocation && order.semantics !== strongest && strongerOrders(order).length > 0,
    );
    if (!old) return undefined;
    const drawn = (old.semantics & ~ORDER_BITS) | choose.oneOf(strongerOrders(old)) | drawClassBits(proposer);
    const semantics = drawn === old.semantics ? drawn | classBitsOf(module) : drawn;
    return { instruction: descriptorOf(old.instruction), semanticsId: supply.integer(semantics) };
  },
});

/** The present order counts, as the classes alone may grow. */
function strongerOrders({ instruction, semantics }: Order): number[] {
  const present = semantics & ORDER_BITS;
  if (present & MemorySemantics.SequentiallyConsistent) return [];
  return ordersFor(instruction.opcode).filter(
    (order) => present === 0 || order === present || order === MemorySemantics.AcquireRelease,
  );
}
