import { canInsertBefore, partsSampledImageFromUse } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed } from '../../engine/descriptors.ts';
import { wrapWorkInLoop } from '../../shared/graph/enabling-steps.ts';

/**
 * Moves the first instructions of the block after a loop header into the header, ahead of its OpLoopMerge.
 * Passes that cut blocks, such as inlining, must then take care to leave OpLoopMerge where the back edge lands.
 *
 * Meaning is preserved: the header always enters that block, and nothing else does.
 */
export const moveWorkIntoLoopHeader = defineTransformation({
  kind: 'move_work_into_loop_header',
  summary: "Moves the start of a loop's body into its header.",
  weight: 4,
  freshIds: () => [],

  check({ module }, { firstToStay }) {
    const stop = locate(module, firstToStay);
    const header = stop && headerBefore(stop.block);
    if (!stop || !header) return refuse('not-after-a-loop-header');
    if (!stop.previous || !canInsertBefore(stop)) return refuse('nothing-to-move');
    return partsSampledImageFromUse(module, stop) ? refuse('parts-sampled-image-from-use') : accept({ header, stop });
  },

  apply({ edit }, { header, stop }) {
    while (stop.block.first !== stop) edit.moveBefore(header.end, stop.block.first);
  },

  propose(proposer) {
    const { sites, choose } = proposer;
    const hasWork = (block: Block): boolean => block.first !== block.end && headerBefore(block) !== undefined;
    let block = sites.withOpcode([Op.LoopMerge], (at) => hasWork(at.block.successors[0]))?.block.successors[0];
    if (!block) {
      const isWork = (at: Placed): boolean => !at.block.isLoopHeader && at !== at.block.end && canInsertBefore(at);
      const work = (choose.chance() && sites.withOpcode([Op.FunctionCall], isWork)) || sites.insertionPoint(isWork);
      block = work && wrapWorkInLoop(proposer, work.block);
    }
    if (!block) return undefined;
    const stop = choose.chance() && sites.instructionIn(block, (at) => at.previous && canInsertBefore(at));
    return { firstToStay: descriptorOf(stop || block.end) };
  },
});

function headerBefore(block: Block): Block | undefined {
  const [header, another] = block.predecessors;
  if (!header?.isLoopHeader || another || header === block || block.phis.length > 0) return undefined;
  return header.terminator.opcode === Op.Branch && header.isReachable ? header : undefined;
}
