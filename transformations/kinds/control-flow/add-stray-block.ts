import type { Block } from '../../../spirv/block.ts';
import { branch } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { reconvergesMaximally } from '../../shared/graph/convergence.ts';
import { anyPhiValues, extendPhis, suitsPhi } from '../../shared/graph/phi-values.ts';

/**
 * Adds a block that nothing branches to or names, and that branches into the function. The rules of structured
 * control flow do not reach such a block, so it may jump into the middle of a construct.
 *
 * Meaning is preserved: the block never runs.
 */
export const addStrayBlock = defineTransformation({
  kind: 'add_stray_block',
  summary: 'Adds an unreachable block that branches into reachable code.',
  weight: 1,
  freshIds: freshIdOf,

  check({ module }, { freshId, afterBlockId, targetId, phiId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const after = module.block(afterBlockId);
    const target = module.block(targetId);
    if (!after || target?.fn !== after.fn || !canBeTarget(target)) return refuse('wrong-target');
    const { phis } = target;
    const fits = phiId.length === phis.length && phis.every((phi, at) => suitsPhi(module, phi, phiId[at]));
    return fits ? accept({ after, target }) : refuse('wrong-phi-values');
  },

  apply({ edit, facts }, { after, target }, { freshId, phiId }) {
    const stray = edit.insertBlockAfter(after, freshId);
    edit.append(stray, branch(target.id));
    extendPhis(edit, stray, target, phiId);
    facts.markDead(stray);
  },

  propose(proposer) {
    const { sites, choose, fresh } = proposer;
    const target = sites.block((at) => at.first.opcode === Op.Phi && canBeTarget(at)) ?? sites.block(canBeTarget);
    if (!target) return undefined;
    const phiId = anyPhiValues(proposer, target.fn.entry, target);
    return { freshId: fresh(), afterBlockId: choose.oneOf(target.fn.blocks).id, targetId: target.id, phiId };
  },
});

function canBeTarget(block: Block): boolean {
  // spirv-val 2023.1 lets nothing outside a loop branch to its continue target, not even an unreachable block.
  if (block.continueOf) return false;
  return (
    block.index > 0 && block.isReachable && (block.isMergeOrContinueTarget || !reconvergesMaximally(block.fn.module))
  );
}
