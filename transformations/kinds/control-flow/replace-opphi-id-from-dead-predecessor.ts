import { isAvailableBefore } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { canBeCut } from '../../shared/graph/branch-rules.ts';
import { addDeadBlockAfter } from '../../shared/graph/enabling-steps.ts';
import { passesFreely } from '../../shared/graph/phi-passage.ts';
import { anyPhiValue, phiValueFrom, suitsPhi } from '../../shared/graph/phi-values.ts';

/**
 * Changes the value that an OpPhi takes from a dead block.
 *
 * Meaning is preserved: that edge is never taken.
 */
export const replaceOpPhiIdFromDeadPredecessor = defineTransformation({
  kind: 'replace_opphi_id_from_dead_predecessor',
  summary: 'Changes the value that an OpPhi takes from a dead block.',
  weight: 3,
  freshIds: () => [],

  check({ module, facts }, { opphiId, predLabelId, replacementId }) {
    const phi = module.definition(opphiId);
    if (phi?.opcode !== Op.Phi) return refuse('not-a-phi');
    const parent = module.block(predLabelId);
    if (!parent || !facts.isDead(parent) || !phiValueFrom(phi, predLabelId)) return refuse('not-a-dead-predecessor');
    const fits = suitsPhi(module, phi, replacementId) && isAvailableBefore(module, replacementId, parent.terminator);
    return fits ? accept(phi) : refuse('wrong-replacement');
  },

  apply({ edit }, phi, { predLabelId, replacementId }) {
    edit.setOperand(phi, phi.operands.indexOf(predLabelId) - 1, replacementId);
  },

  propose(proposer) {
    const { sites, choose } = proposer;
    const parent = sites.deadBlock((at) => at.successors.some(hasPhis)) ?? addDeadEdgeToPhi(proposer);
    const phi = parent && choose.pick(flatMapped(parent.successors, ({ phis }) => phis));
    return phi && { opphiId: phi.id, predLabelId: parent.id, replacementId: anyPhiValue(proposer, phi, parent) };
  },
});

function hasPhis({ first }: Block): boolean {
  return first.opcode === Op.Phi;
}

/** Adds a dead block whose successor has an OpPhi, and answers it. */
function addDeadEdgeToPhi(proposer: Proposer): Block | undefined {
  const { sites, declare, portable } = proposer;
  const host = !portable && sites.block(canBeCut);
  const dead = host && addDeadBlockAfter(proposer, host);
  if (!dead) return undefined;
  const passed = sites.valueBefore(host.end, (at) => at.block && passesFreely(proposer.module, at));
  return passed && declare('add_exit_phi', { valueId: passed.id, blockId: dead.successors[0].id }) ? dead : undefined;
}
