import { Op } from '../../../spirv/enums.generated.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { isPermutation } from '../../shared/values/permutations.ts';

/** Reorders the pairs of an OpPhi. Meaning is preserved: each value stays with its predecessor. */
export const permutePhiOperands = defineTransformation({
  kind: 'permute_phi_operands',
  summary: 'Reorders the pairs of an OpPhi.',
  weight: 3,
  freshIds: () => [],

  check({ module }, { resultId, permutation }) {
    const phi = module.definition(resultId);
    if (phi?.opcode !== Op.Phi) return refuse('not-a-phi');
    return isPermutation(permutation, phi.operands.length / 2) ? accept(phi) : refuse('not-a-permutation');
  },

  apply({ edit }, phi, { permutation }) {
    edit.setOperands(
      phi,
      flatMapped(permutation, (index) => phi.operands.slice(2 * index, 2 * index + 2)),
    );
  },

  propose({ sites, choose, enable }) {
    const draw = () => sites.withOpcode([Op.Phi], ({ operands }) => operands.length > 2);
    const phi = draw() ?? (enable('add_exit_phi') && draw());
    if (!phi) return undefined;
    const shuffled = choose.permutation(phi.operands.length / 2);
    return {
      resultId: phi.id,
      permutation: shuffled.every((index, at) => index === at) ? shuffled.reverse() : shuffled,
    };
  },
});
