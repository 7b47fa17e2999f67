import type { SpirvFunction } from '../../../spirv/function.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { pairsFor } from '../../engine/descriptors.ts';
import { linkageHazard } from '../../shared/calls/signature.ts';
import { sizeOfBlocks } from '../../shared/graph/block-copies.ts';
import { calleeOf, callOf, drawCall } from './call-sites.ts';
import { appendClone, idsToClone } from './cloning.ts';
import { FreshIds, idRefusal, idsIn } from './fresh-ids.ts';

/**
 * Gives one call a copy of its callee, which later steps can change without the other calls.
 *
 * Meaning is preserved: the copy does what the original does, and a function keeps no state between calls.
 */
export const cloneFunction = defineTransformation({
  kind: 'clone_function',
  summary: 'Points one call at a copy of its callee.',
  weight: 2,
  freshIds: idsIn,

  check(context, message) {
    const call = callOf(context.module, message.functionCallId);
    if (!call) return refuse('no-such-call');
    const callee = calleeOf(context.module, call);
    if (!canBeCloned(callee)) return refuse('callee-cannot-be-cloned');
    const refusal = idRefusal(context, message, 0, idsToClone(callee));
    return refusal ? refuse(refusal) : accept({ call, callee });
  },

  apply(context, { call, callee }, message) {
    context.edit.setOperand(call, 0, appendClone(context, callee, new FreshIds(context, message)).id);
  },

  propose(proposer) {
    const { module, sites, room, fresh } = proposer;
    const suits = (callee: SpirvFunction): boolean => canBeCloned(callee) && sizeOfBlocks(callee.blocks) < room() / 2;
    const shared = sites.function((fn) => fn.calls.length > 1 && suits(fn));
    const call = shared ? proposer.choose.oneOf(shared.calls) : drawCall(proposer, (at) => suits(calleeOf(module, at)));
    return call && { functionCallId: call.id, resultIdMap: pairsFor(idsToClone(calleeOf(module, call)), fresh) };
  },
});

function canBeCloned(fn: SpirvFunction): boolean {
  return fn.blocks.length > 0 && !fn.module.hasUnknownOpcodes && !linkageHazard(fn);
}
