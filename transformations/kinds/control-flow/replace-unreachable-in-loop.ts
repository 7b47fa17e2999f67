import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { canBeCut } from '../../shared/graph/branch-rules.ts';
import { addDeadBlockAfter, blockInLoop, makeRoomForEdge } from '../../shared/graph/enabling-steps.ts';
import { edgeKeepsDominance } from '../../shared/graph/new-edges.ts';
import { anyPhiValues, extendPhis, suitsPhi } from '../../shared/graph/phi-values.ts';

/**
 * Turns an OpUnreachable inside a loop into a break: a branch to the merge block of the innermost loop.
 *
 * Meaning is preserved: a run without undefined behaviour never gets to the OpUnreachable, so it never takes the
 * edge. The block is not thereby dead, as it may first call a function that kills.
 */
export const replaceUnreachableInLoop = defineTransformation({
  kind: 'replace_unreachable_in_loop',
  summary: "Turns an OpUnreachable inside a loop into a branch to the loop's merge block.",
  weight: 5,
  freshIds: () => [],

  check(context, { blockId, phiId }) {
    const { module } = context;
    const block = module.block(blockId);
    if (block?.terminator.opcode !== Op.Unreachable) return refuse('does-not-end-in-unreachable');
    const merge = loopMergeAround(block);
    if (!merge) return refuse('not-in-a-loop-body');
    const { phis } = merge;
    // Dominance asks nothing of the value on an edge from an unreachable block.
    const fits = phis.every((phi, at) => {
      const home = module.definition(phiId[at] ?? 0)?.block;
      return suitsPhi(module, phi, phiId[at] ?? 0) && (!home || !block.isReachable || home.dominates(block));
    });
    if (!fits || phiId.length !== phis.length) return refuse('wrong-phi-values');
    return edgeKeepsDominance(context, block, merge) ? accept({ block, merge }) : refuse('breaks-dominance');
  },

  apply({ edit }, { block, merge }, { phiId }) {
    edit.rewrite(block.terminator, Op.Branch, [merge.id]);
    extendPhis(edit, block, merge, phiId);
  },

  propose(proposer) {
    const found = proposer.sites.withOpcode([Op.Unreachable], ({ block }) => loopMergeAround(block))?.block;
    const block = found && canBreakFrom(proposer, found) ? found : addUnreachableInLoop(proposer);
    const merge = block && loopMergeAround(block);
    return merge && { blockId: block.id, phiId: anyPhiValues(proposer, block, merge) };
  },
});

function loopMergeAround(block: Block): Block | undefined {
  const { constructs } = block.fn;
  return constructs.isInAnyContinue(block) ? undefined : constructs.loopOf(block)?.mergeBlock;
}

function canBreakFrom(proposer: Proposer, block: Block): boolean {
  const merge = loopMergeAround(block) as Block;
  return merge.isReachable
    ? makeRoomForEdge(proposer, block, merge)
    : edgeKeepsDominance(proposer.context, block, merge);
}

/** Adds a dead block that ends in OpUnreachable, in a loop that it may break out of. */
function addUnreachableInLoop(proposer: Proposer): Block | undefined {
  const host = blockInLoop(proposer, (at) => canBeCut(at) && loopMergeAround(at));
  const dead = host && canBreakFrom(proposer, host) && addDeadBlockAfter(proposer, host);
  if (!dead) return undefined;
  const exit = { blockId: dead.id, opcode: Op.Unreachable, returnValueId: 0, anyGraph: true };
  return proposer.take('replace_branch_from_dead_block_with_exit', exit) && canBreakFrom(proposer, dead)
    ? dead
    : undefined;
}
