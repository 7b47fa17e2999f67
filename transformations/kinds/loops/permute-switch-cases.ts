import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { isPermutation } from '../../shared/values/permutations.ts';
import { drawSwitch, findSwitch, isInOrder, writeSwitch } from './switches.ts';

/**
 * Reorders the cases of a switch, as far as its fall-throughs allow. Cases that share a target may come apart.
 *
 * Meaning is preserved: each literal keeps its target.
 */
export const permuteSwitchCases = defineTransformation({
  kind: 'permute_switch_cases',
  summary: 'Reorders the cases of a switch.',
  weight: 3,
  freshIds: () => [],

  check({ module }, { headerId, permutation }) {
    const found = findSwitch(module, headerId);
    if (!found) return refuse('not-a-switch');
    if (!isPermutation(permutation, found.cases.length)) return refuse('not-a-permutation');
    const changed = { ...found, cases: permutation.map((index) => found.cases[index]) };
    return isInOrder(changed) ? accept(changed) : refuse('breaks-structure');
  },

  apply({ edit }, changed) {
    writeSwitch(edit, changed);
  },

  propose(proposer) {
    const { module, choose, enable } = proposer;
    const found =
      drawSwitch(proposer, ({ cases }) => cases.length > 1) ??
      findSwitch(module, enable('add_case_for_default')?.headerId ?? 0);
    if (!found || found.cases.length < 2) return undefined;
    // A rotation parts only one pair of neighbours, so it suits switches with fall-throughs.
    const shift = choose.between(1, found.cases.length - 1);
    const rotation = found.cases.map((_, at) => (at + shift) % found.cases.length);
    return { headerId: found.header.id, permutation: choose.chance() ? rotation : choose.permutation(rotation.length) };
  },
});
