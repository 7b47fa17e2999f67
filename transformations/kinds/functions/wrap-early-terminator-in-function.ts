import { Op } from '../../../spirv/enums.generated.ts';
import { findVoidType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { PROMISES } from '../../shared/calls/function-control.ts';
import { returnsVoid } from '../../shared/calls/signature.ts';
import {
  callWrapper,
  drawTerminator,
  killOpcodesOf,
  mayReturnInPlaceOf,
  startsWith,
  supplyReturnValue,
} from '../../shared/calls/terminator-wrappers.ts';
import { checkNewCall, extendInterfaces } from './stage-rules.ts';

const WRAPPABLE: readonly Op[] = [Op.Kill, Op.TerminateInvocation, Op.Unreachable];

/**
 * Replaces OpKill, OpTerminateInvocation or OpUnreachable by a call to the first function that starts with the
 * same instruction, and a return.
 *
 * Meaning is preserved: the call does what the terminator did, so the return is never reached.
 */
export const wrapEarlyTerminatorInFunction = defineTransformation({
  kind: 'wrap_early_terminator_in_function',
  summary: 'Replaces a kill or OpUnreachable by a call to an existing wrapper.',
  weight: 2,
  freshIds: freshIdOf,

  check({ module, facts }, { freshId, earlyTerminatorInstruction, returnedValueId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const terminator = locate(module, earlyTerminatorInstruction);
    if (!terminator || !WRAPPABLE.includes(terminator.opcode)) return refuse('not-an-early-terminator');
    const { block, opcode } = terminator;
    const wrapper = module.functions.find((fn) => startsWith(fn, opcode));
    if (!wrapper) return refuse('no-wrapper');
    const returned = returnsVoid(block.fn) ? 0 : returnedValueId;
    if (!returnsVoid(block.fn) && !mayReturnInPlaceOf(terminator, returned)) return refuse('wrong-return-value');
    const stages = checkNewCall(block.fn, wrapper);
    if (stages.refusal !== undefined) return stages;
    const isThoughtHarmless =
      facts.isDead(wrapper.entry) ||
      facts.livesafeFunctions.has(wrapper.id) ||
      wrapper.definition.operands[0] & PROMISES;
    const hazard = stages.hazard ?? (Boolean(isThoughtHarmless) && !facts.isDead(block) && 'wrapper-has-false-facts');
    return accept({ terminator, wrapper, returned, newcomers: stages.plan }, hazard);
  },

  apply({ edit }, { terminator, wrapper, returned, newcomers }, { freshId }) {
    callWrapper(edit, terminator, wrapper, freshId, returned);
    extendInterfaces(edit, wrapper, newcomers);
  },

  propose(proposer) {
    const { module, supply, take, fresh } = proposer;
    const terminator = drawTerminator(proposer, [Op.Unreachable, ...killOpcodesOf(module)]);
    if (!terminator) return undefined;
    const { opcode } = terminator;
    if (!module.functions.some((fn) => startsWith(fn, opcode))) {
      supply.functionType(findVoidType(module), []);
      take('add_early_terminator_wrapper', { functionFreshId: fresh(), labelFreshId: fresh(), opcode });
    }
    const returnedValueId = supplyReturnValue(proposer, terminator);
    return { freshId: fresh(), earlyTerminatorInstruction: descriptorOf(terminator), returnedValueId };
  },
});
