import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import { times } from '../../../spirv/lists.ts';
import { isPlainData } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { PROMISES } from '../../shared/calls/function-control.ts';
import { returnsVoid } from '../../shared/calls/signature.ts';
import {
  addWrapper,
  callWrapper,
  drawTerminator,
  killOpcodesOf,
  mayReturnInPlaceOf,
  startsWith,
  supplyReturnValue,
} from '../../shared/calls/terminator-wrappers.ts';
import { FreshIds, idRefusal, idsIn } from './fresh-ids.ts';

/** The call; the wrapper, its label and its two types; and an OpUndef. */
const MOST_IDS = 6;

/**
 * Replaces OpKill or OpTerminateInvocation by a call to a function that holds only that instruction, and a return.
 * The first such step for an opcode adds the function, and later ones share it. The caller can then be inlined into
 * a continue construct, where the instruction itself may not stand.
 *
 * Meaning is preserved: the call does what the terminator did, so the return is never reached.
 */
export const wrapOpKill = defineTransformation({
  kind: 'wrap_op_kill',
  summary: 'Replaces OpKill or OpTerminateInvocation by a call to a function that holds only that.',
  weight: 3,
  freshIds: idsIn,

  check(context, message) {
    const { module } = context;
    const terminator = locate(module, message.terminator);
    if (terminator?.opcode !== Op.Kill && terminator?.opcode !== Op.TerminateInvocation) return refuse('not-a-kill');
    const { fn } = terminator.block;
    if (isWrapper(context, fn, terminator.opcode)) return refuse('inside-the-wrapper');
    const returned = message.returnedValueId;
    const canReturn = returned ? mayReturnInPlaceOf(terminator, returned) : isPlainData(module, fn.returnType);
    if (!returnsVoid(fn) && !canReturn) return refuse('wrong-return-value');
    const refusal = idRefusal(context, message, MOST_IDS);
    return refusal ? refuse(refusal) : accept(terminator);
  },

  apply(context, terminator, message) {
    const { module, edit } = context;
    const { opcode, block } = terminator;
    const ids = new FreshIds(context, message);
    const callId = ids.spare();
    let wrapper = module.functions.find((fn) => isWrapper(context, fn, opcode));
    if (!wrapper) {
      const voidType = ids.global(Op.TypeVoid, 0);
      const type = ids.global(Op.TypeFunction, 0, [voidType]);
      wrapper = addWrapper(edit, value(Op.Function, voidType, ids.spare(), 0, type), ids.spare(), opcode);
    }
    const returned = returnsVoid(block.fn) ? 0 : message.returnedValueId || ids.global(Op.Undef, block.fn.returnType);
    callWrapper(edit, terminator, wrapper, callId, returned);
  },

  propose(proposer) {
    const terminator = drawTerminator(proposer, killOpcodesOf(proposer.module));
    if (!terminator) return undefined;
    const needsValue = proposer.choose.chance() || !isPlainData(proposer.module, terminator.block.fn.returnType);
    return {
      terminator: descriptorOf(terminator),
      returnedValueId: needsValue ? supplyReturnValue(proposer, terminator) : 0,
      spareId: times(MOST_IDS, proposer.fresh),
    };
  },

  followUp({ module, recommend }, { spareId }) {
    const caller = module.definition(spareId[0])?.fn;
    recommend(['inline_function', 'merge_function_returns'], caller?.calls[0]?.block?.id ?? caller?.entry.id);
  },
});

/** One that is believed never to run, or to do nothing, will not do. */
function isWrapper({ facts }: Context, fn: SpirvFunction, opcode: Op): boolean {
  return (
    fn.blocks.length === 1 &&
    startsWith(fn, opcode) &&
    !fn.isEntryPoint &&
    !(fn.definition.operands[0] & PROMISES) &&
    !facts.isDead(fn.entry) &&
    !facts.livesafeFunctions.has(fn.id)
  );
}
