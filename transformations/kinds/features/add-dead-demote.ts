import { canInsertBefore } from '../../../spirv/availability.ts';
import { statement } from '../../../spirv/build.ts';
import { ExecutionModel, Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { promiseHazard } from '../../shared/calls/function-control.ts';
import { isAllOfStage } from '../../shared/calls/stages.ts';
import { drawDeadSite } from './dead-sites.ts';
import { allowDemotion, demotionHazard } from './demotion.ts';

/**
 * Demotes the invocation in a dead block. Unlike a kill this is no terminator, so it may stand in a continue
 * construct. Meaning is preserved: the block never runs.
 */
export const addDeadDemote = defineTransformation({
  kind: 'add_dead_demote',
  summary: 'Demotes the invocation to a helper in a dead block.',
  weight: 1,
  freshIds: () => [],

  check({ module, facts }, { insertBefore }) {
    if (!isAllOfStage(module, ExecutionModel.Fragment)) return refuse('not-a-fragment-shader');
    const anchor = locate(module, insertBefore);
    if (!anchor || !canInsertBefore(anchor)) return refuse('cannot-insert-here');
    if (!facts.isDead(anchor.block)) return refuse('not-a-dead-block');
    return accept(anchor, demotionHazard(module) ?? promiseHazard(anchor.block.fn, true));
  },

  apply({ edit }, anchor) {
    allowDemotion(edit);
    edit.insertBefore(anchor, statement(Op.DemoteToHelperInvocation));
  },

  propose(proposer) {
    const anchor = isAllOfStage(proposer.module, ExecutionModel.Fragment) && drawDeadSite(proposer);
    return anchor ? { insertBefore: descriptorOf(anchor) } : undefined;
  },
});
