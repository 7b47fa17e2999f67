import { accept, defineTransformation, refuse } from '../contract.ts';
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
    // Non-semantic instructions between functions may only name what comes before them.
    if (first !== last && module.functions.slice(first, last + 1).some(({ footer }) => footer.size > 1))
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
