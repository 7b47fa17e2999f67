// What taking an edge away does to dominance and to the loops that it cuts off.

import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import { hasPhiValueFromNowhere } from '../../compat/graph-readings.ts';
import type { Context } from '../../engine/context.ts';

/**
 * Whether a loop that the function's entry no longer leads to is entered elsewhere than at its header. spirv-val then
 * walks it from that place, and takes an ordinary edge for a back edge. Ask after removing an edge.
 */
function entersCutOffLoopSideways(fn: SpirvFunction): boolean {
  if (!fn.module.isShader) return false;
  const { structuralDominators } = fn;
  const cutOff = fn.blocks.filter((block) => !structuralDominators.contains(block));
  if (!cutOff.some((block) => block.isLoopHeader)) return false;
  const entered = new Set(flatMapped(cutOff, (block) => block.structuralSuccessors));
  return cutOff.some((root) => {
    if (entered.has(root)) return false;
    const isOnPath = new Map([[root, true]]);
    const path = [{ block: root, untried: root.structuralSuccessors.toReversed() }];
    while (path.length > 0) {
      const { block, untried } = path[path.length - 1];
      const next = untried.pop();
      if (!next) {
        isOnPath.set(block, false);
        path.pop();
      } else if (isOnPath.get(next) && !next.isLoopHeader) return true;
      else if (!isOnPath.has(next) && !structuralDominators.contains(next)) {
        isOnPath.set(next, true);
        path.push({ block: next, untried: next.structuralSuccessors.toReversed() });
      }
    }
    return false;
  });
}

/** All that can go wrong when an edge is taken away, as blocks then only gain dominators. */
export function blocksFollowDominators({ blocks, dominators }: SpirvFunction): boolean {
  return blocks.every((block) => (dominators.parentOf(block)?.index ?? -1) < block.index);
}

/** Whether the dominator of the block's successor is another block, which branches straight there too. */
export function isSpareEdge(block: Block): boolean {
  const [next] = block.successors;
  const dominator = block.fn.dominators.parentOf(next);
  return dominator !== undefined && dominator !== block && dominator.successors.includes(next);
}

/**
 * Why a block that ends in an OpBranch cannot do without that edge. Unless `anyGraph`, the graph must also be one
 * that spirv-fuzz takes.
 */
export function edgeRemovalRefusal({ module, edit }: Context, block: Block, anyGraph: boolean): string | undefined {
  const { fn, isReachable } = block;
  const isBeyondSpirvFuzz = (): boolean => !anyGraph && hasPhiValueFromNowhere(fn);
  if (isSpareEdge(block)) return isBeyondSpirvFuzz() ? 'breaks-dominance' : undefined;
  if (!isReachable && isBeyondSpirvFuzz()) return 'breaks-dominance';
  return module.journal.trial(() => {
    edit.rewrite(block.terminator, Op.Unreachable, []);
    if (entersCutOffLoopSideways(fn)) return 'cut-off-loop-is-entered-sideways';
    return isReachable && (isBeyondSpirvFuzz() || !blocksFollowDominators(fn)) ? 'breaks-dominance' : undefined;
  });
}
