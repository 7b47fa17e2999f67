import type { Messages } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { branch, loopMerge } from '../../../spirv/build.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { endsInPlainBranch } from '../../shared/graph/branch-rules.ts';
import { edgeRemovalRefusal } from '../../shared/graph/removed-edges.ts';

/**
 * Leads a dead block into a loop that has no way out. Its merge block is unreachable and holds the old branch.
 * No exit of the function can be reached from such a loop, which analyses of post-dominance must cope with.
 *
 * Meaning is preserved: the block never runs.
 */
export const addEndlessLoop = defineTransformation({
  kind: 'add_endless_loop',
  summary: 'Leads a dead block into a loop that never ends.',
  weight: 2,
  freshIds: labelsOf,

  check(context, message) {
    const { module, facts } = context;
    if (!module.areFresh(labelsOf(message))) return refuse('id-in-use');
    const block = module.block(message.blockId);
    if (!block || !facts.isDead(block) || !canTrap(block)) return refuse('not-a-dead-arm');
    const refusal = edgeRemovalRefusal(context, block, true);
    return refusal ? refuse(refusal) : accept(block);
  },

  apply({ edit, facts }, block, { freshHeaderId, freshMergeId, freshLatchId }) {
    const merge = edit.splitBefore(block.terminator, freshMergeId);
    const header = edit.insertBlockAfter(block, freshHeaderId);
    const latch = freshLatchId ? edit.insertBlockAfter(header, freshLatchId) : header;
    edit.append(block, branch(header.id));
    edit.append(header, loopMerge(merge.id, latch.id));
    if (latch !== header) edit.append(header, branch(latch.id));
    edit.append(latch, branch(header.id));
    for (const part of [header, latch, merge]) facts.markDead(part);
  },

  propose({ module, sites, choose, enable, fresh }) {
    const block = sites.deadBlock(canTrap) ?? module.block(enable('add_dead_block')?.freshId ?? 0);
    return (
      block && {
        blockId: block.id,
        freshHeaderId: fresh(),
        freshMergeId: fresh(),
        freshLatchId: choose.chance() ? fresh() : 0,
      }
    );
  },
});

function labelsOf({ freshHeaderId, freshMergeId, freshLatchId }: Messages['add_endless_loop']): Id[] {
  return freshLatchId ? [freshHeaderId, freshMergeId, freshLatchId] : [freshHeaderId, freshMergeId];
}

function canTrap(block: Block): boolean {
  if (!endsInPlainBranch(block) || !block.isReachable || !block.fn.module.isShader) return false;
  const [next] = block.successors;
  return !next.isLoopHeader && next.predecessors.some((other) => other !== block && other.isReachable);
}
