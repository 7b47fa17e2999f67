import type { Block } from '../../spirv/block.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import { flatMapped } from '../../spirv/lists.ts';

function structuralSuccessorsOf(block: Block): Block[] {
  return [...block.successors, block.mergeBlock, block.continueTarget].filter((next) => next !== undefined);
}

/**
 * Whether a loop that the function's entry no longer leads to is entered elsewhere than at its header. spirv-val then
 * walks it from that place, and takes an ordinary edge for a back edge. Ask after removing an edge.
 */
export function entersCutOffLoopSideways(fn: SpirvFunction): boolean {
  if (!fn.module.isShader) return false;
  const { structuralDominators } = fn;
  const cutOff = fn.blocks.filter((block) => !structuralDominators.contains(block));
  if (!cutOff.some((block) => block.isLoopHeader)) return false;
  const entered = new Set(flatMapped(cutOff, structuralSuccessorsOf));
  return cutOff.some((root) => {
    if (entered.has(root)) return false;
    const isOnPath = new Map([[root, true]]);
    const path = [{ block: root, untried: structuralSuccessorsOf(root) }];
    while (path.length > 0) {
      const { block, untried } = path[path.length - 1];
      const next = untried.pop();
      if (!next) {
        isOnPath.set(block, false);
        path.pop();
      } else if (isOnPath.get(next) && !next.isLoopHeader) return true;
      else if (!isOnPath.has(next) && !structuralDominators.contains(next)) {
        isOnPath.set(next, true);
        path.push({ block: next, untried: structuralSuccessorsOf(next) });
      }
    }
    return false;
  });
}
