import { selectionMerge, statement } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { isWordType } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { holdsConvergentWork } from '../../shared/graph/convergence.ts';
import {
  drawRegion,
  findRegion,
  insertRegionHeader,
  insertRegionMerge,
  type Region,
} from '../../shared/graph/regions.ts';
import { fixedWordOf } from '../../shared/values/constant-values.ts';
import { isSurelyDefined } from '../../shared/values/defined-values.ts';
import { isValueBefore } from '../../shared/values/usable-values.ts';

/**
 * Puts a region into a switch that has only a default.
 *
 * Meaning is preserved: the default always runs, and the region has no break that the switch would capture.
 */
export const wrapRegionInSwitch = defineTransformation({
  kind: 'wrap_region_in_switch',
  summary: 'Puts a region into a switch that has only a default.',
  weight: 6,
  freshIds: ({ freshHeaderId, freshMergeId }) => [freshHeaderId, freshMergeId],

  check(context, { firstBlockId, lastBlockId, freshHeaderId, freshMergeId, selectorId }) {
    const { module } = context;
    if (!module.areFresh([freshHeaderId, freshMergeId])) return refuse('id-in-use');
    const region = findRegion(module, firstBlockId, lastBlockId);
    if (!region) return refuse('not-a-region');
    if (!leavesOnlyLoops(region)) return refuse('region-has-exits');
    if (!isWordType(module, module.typeOf(selectorId)) || !isValueBefore(module, selectorId, region.first.first))
      return refuse('wrong-selector');
    return accept(region, selectorHazard(context, region, selectorId));
  },

  apply(context, region, { freshHeaderId, freshMergeId, selectorId }) {
    const header = insertRegionHeader(context, region.first, freshHeaderId);
    insertRegionMerge(context, region, freshMergeId);
    context.edit.append(header, selectionMerge(freshMergeId));
    context.edit.append(header, statement(Op.Switch, selectorId, region.first.id));
  },

  propose(proposer) {
    const { context, module, sites, choose, supply, fresh } = proposer;
    const drawn = drawRegion(proposer, leavesOnlyLoops);
    const region = drawn && findRegion(module, drawn.first.id, drawn.last.id);
    if (!region) return undefined;
    const isUsable = ({ id, typeId, block }: Instruction): unknown =>
      block && isWordType(module, typeId) && !selectorHazard(context, region, id);
    const computed = choose.chance() && sites.valueBefore(region.first.first, isUsable);
    const selectorId = computed ? computed.id : supply.integer(choose.below(4), module.isShader && choose.chance());
    return {
      firstBlockId: region.first.id,
      lastBlockId: region.last.id,
      freshHeaderId: fresh(),
      freshMergeId: fresh(),
      selectorId,
    };
  },

  followUp({ recommend }, { freshHeaderId }) {
    recommend(['add_dead_case', 'add_case_for_default', 'add_dead_break'], freshHeaderId);
  },
});

function leavesOnlyLoops({ exits }: Region): boolean {
  return exits.every(({ to }) => (to.mergeOf ?? to.continueOf)?.isLoopHeader);
}

/** Invocations whose selectors differ may run the default apart from one another. */
function selectorHazard(context: Context, { blocks }: Region, selector: Id): string | undefined {
  if (fixedWordOf(context, selector) !== undefined) return undefined;
  if (!isSurelyDefined(context.module, selector)) return 'condition-may-be-undefined';
  return [...blocks].some(holdsConvergentWork) ? 'splits-convergent-work' : undefined;
}
