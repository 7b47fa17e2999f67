import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { makeCall } from './call-sites.ts';

/**
 * Exchanges the places of two functions in the module.
 *
 * Meaning is preserved: a call may name a function that comes later.
 */
export const swapTwoFunctions = defineTransformation({
  kind: 'swap_two_functions',
  summary: 'Exchanges the places of two functions.',
  weight: 1,
  freshIds: () => [],

  check({ module }, { functionId1, functionId2 }) {
    const [a, b] = [module.function(functionId1), module.function(functionId2)];
    if (!a || !b) return refuse('no-such-function');
    if ((a.blocks.length === 0) !== (b.blocks.length === 0)) return refuse('declarations-come-first');
    const [first, last] = [a, b].map((fn) => module.functions.indexOf(fn)).sort((x, y) => x - y);
    const moved = module.functions.slice(first, last + 1);
    if (
      moved.some(({ footer }) => footer.size > 1) &&
      !footersFit(moved.with(0, module.functions[last]).with(-1, module.functions[first]))
    )
      return refuse('reorders-non-semantic-instructions');
    return accept({ first, last });
  },

  apply({ module, edit }, { first, last }) {
    const { [first]: earlier, [last]: later } = module.functions;
    edit.moveFunction(later, first);
    edit.moveFunction(earlier, last);
  },

  propose(proposer) {
    const { module, sites } = proposer;
    if (module.functions.length < 2) makeCall(proposer);
    const a = sites.function();
    const b = sites.function((fn) => fn !== a);
    return a && b && { functionId1: a.id, functionId2: b.id };
  },
});

/** Non-semantic instructions move with the function before them, and may only name what then comes earlier. */
function footersFit(order: readonly SpirvFunction[]): boolean {
  const later = new Set<SpirvFunction | undefined>(order);
  return order.every((fn) => {
    const { module, footer } = fn;
    const isUsedEarlier = ({ id }: Instruction): boolean =>
      module.usersOf(id).some((user) => !later.has(user.fn) && order.includes(user.fn as SpirvFunction));
    const needsLater = ({ operands, idSlots }: Instruction): boolean =>
      idSlots.some((slot) => {
        const home = module.definition(operands[slot])?.fn;
        return home !== fn && later.has(home);
      });
    const fits = !footer.toArray().some((at) => isUsedEarlier(at) || needsLater(at));
    later.delete(fn);
    return fits;
  });
}
