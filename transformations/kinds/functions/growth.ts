// Compilers inline every call, so proposers keep the size after inlining within reason.

import { calleesOf } from '../../../spirv/call-graph.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import { sizeOfBlocks } from '../../shared/graph/block-copies.ts';

/** How many instructions one step may add to the fully inlined shader. */
const MAX_INLINED_GROWTH = 800;

/** Whether `caller` can afford one more call to `callee`. */
export function canAffordCall(caller: SpirvFunction, callee: SpirvFunction): boolean {
  const size = inlinedSizeOf(callee);
  return size <= MAX_INLINED_GROWTH && copiesOf(caller) * size <= MAX_INLINED_GROWTH;
}

/** Counted no further than past the limit, so it ends for a recursive kernel too. */
function inlinedSizeOf(root: SpirvFunction): number {
  const copies = [root];
  let size = 0;
  for (const fn of copies) {
    size += sizeOfBlocks(fn.blocks) || 1;
    if (size > MAX_INLINED_GROWTH) break;
    for (const callee of calleesOf(fn)) for (const call of callee.calls) if (call.fn === fn) copies.push(callee);
  }
  return size;
}

/** How many chains of calls lead to the function; infinite if they are too many or too long to follow. */
function copiesOf(fn: SpirvFunction): number {
  const visits = [fn];
  let chains = 0;
  for (const { calls } of visits) {
    if (visits.length > MAX_INLINED_GROWTH) return Number.POSITIVE_INFINITY;
    if (calls.length === 0) chains++;
    for (const call of calls) visits.push(call.fn as SpirvFunction);
  }
  return chains;
}
