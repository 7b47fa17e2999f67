// Compilers inline every call, so proposers keep the size after inlining within reason.
import { calleesOf } from '../../spirv/call-graph.ts';
import type { SpirvFunction } from '../../spirv/function.ts';

/** How many instructions one step may add to the fully inlined shader. */
const MAX_INLINED_GROWTH = 800;

export function sizeOf({ blocks }: SpirvFunction): number {
  return blocks.reduce((size, { body }) => size + body.size + 1, 0);
}

function memoised(compute: (fn: SpirvFunction, recurse: Measure) => number): Measure {
  const known = new Map<SpirvFunction, number>();
  const measure: Measure = (fn) => {
    if (!known.has(fn)) {
      // A kernel may be recursive.
      known.set(fn, Number.POSITIVE_INFINITY);
      known.set(fn, compute(fn, measure));
    }
    return known.get(fn) as number;
  };
  return measure;
}

type Measure = (fn: SpirvFunction) => number;

/** Whether `caller` can afford one more call to `callee`. */
export function canAffordCall(caller: SpirvFunction, callee: SpirvFunction): boolean {
  const copiesOf = memoised(
    (fn, recurse) => fn.calls.reduce((sum, at) => sum + recurse(at.fn as SpirvFunction), 0) || 1,
  );
  const inlinedSizeOf = memoised((fn, recurse) =>
    calleesOf(fn).reduce(
      (sum, next) => sum + next.calls.filter((at) => at.fn === fn).length * recurse(next),
      sizeOf(fn),
    ),
  );
  return copiesOf(caller) * inlinedSizeOf(callee) <= MAX_INLINED_GROWTH;
}
