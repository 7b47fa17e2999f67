import { LoopControl, Op } from '../../../spirv/enums.generated.ts';
import { blockHolding } from '../../compat/graph-readings.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';

/** The promises that carry a literal, in operand order. */
const COUNTED_PROMISES = [
  LoopControl.DependencyLength,
  LoopControl.MinIterations,
  LoopControl.MaxIterations,
  LoopControl.IterationMultiple,
];
const PROMISES = COUNTED_PROMISES.reduce((all, bit) => all | bit, LoopControl.DependencyInfinite);
const UNROLLING = LoopControl.Unroll | LoopControl.PeelCount | LoopControl.PartialCount;
const KNOWN = PROMISES | UNROLLING | LoopControl.DontUnroll;
const MAX_COUNT = 8;

/**
 * Sets the unrolling hints of a loop, and may drop its promises about dependencies and trip counts.
 *
 * Meaning is preserved: hints change nothing, and no promise is added.
 */
export const setLoopControl = defineTransformation({
  kind: 'set_loop_control',
  summary: 'Sets the unrolling hints of a loop.',
  weight: 4,
  freshIds: () => [],

  check({ module }, { blockId, loopControl, peelCount, partialCount }) {
    const merge = blockHolding(module, blockId)?.merge;
    if (merge?.opcode !== Op.LoopMerge) return refuse('not-a-loop-header');
    if (loopControl & ~KNOWN) return refuse('unknown-control');
    if (loopControl & PROMISES & ~merge.operands[2]) return refuse('adds-a-promise');
    const peels = loopControl & LoopControl.PeelCount;
    const isPartial = loopControl & LoopControl.PartialCount;
    if ((peels || isPartial) && module.minorVersion < 4) return refuse('needs-spirv-1.4');
    if ((peelCount && !peels) || (partialCount && !isPartial)) return refuse('count-without-its-hint');
    return loopControl & LoopControl.DontUnroll && loopControl & UNROLLING
      ? refuse('contradictory-hints')
      : accept(merge);
  },

  apply({ edit }, merge, { loopControl, peelCount, partialCount }) {
    const [mergeBlock, continueTarget, old, ...literals] = merge.operands;
    const promised = COUNTED_PROMISES.filter((bit) => old & bit);
    const operands = [
      mergeBlock,
      continueTarget,
      loopControl,
      ...literals.filter((_, at) => loopControl & promised[at]),
    ];
    if (loopControl & LoopControl.PeelCount) operands.push(peelCount);
    if (loopControl & LoopControl.PartialCount) operands.push(partialCount);
    edit.setOperands(merge, operands);
  },

  propose({ module, sites, choose, enable }) {
    const merge =
      sites.withOpcode([Op.LoopMerge]) ?? module.block(enable('wrap_region_in_loop')?.freshHeaderId ?? 0)?.merge;
    if (!merge?.block) return undefined;
    const hint = choose.oneOf([LoopControl.None, LoopControl.Unroll, LoopControl.Unroll, LoopControl.DontUnroll]);
    const mayCount = module.minorVersion >= 4 && hint !== LoopControl.DontUnroll;
    const count = (): number => (mayCount && choose.chance(0.3) ? choose.between(1, MAX_COUNT) : 0);
    const peelCount = count();
    const partialCount = count();
    const counts = (peelCount && LoopControl.PeelCount) | (partialCount && LoopControl.PartialCount);
    const loopControl = hint | counts | (merge.operands[2] & PROMISES & choose.word());
    return { blockId: merge.block.id, loopControl, peelCount, partialCount };
  },
});
