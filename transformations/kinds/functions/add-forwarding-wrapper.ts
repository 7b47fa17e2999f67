import { statement, value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { INLINING_HINTS } from '../../shared/calls/function-control.ts';
import { returnsVoid } from '../../shared/calls/signature.ts';
import { copyValueDecorations } from '../../shared/values/value-decorations.ts';
import { calleeOf, callOf, drawCall } from './call-sites.ts';
import { FreshIds, idRefusal, idsIn } from './fresh-ids.ts';

/**
 * Sends one call through a new function that only passes on its arguments and the result.
 *
 * Meaning is preserved: the callee runs once, on the same arguments.
 */
export const addForwardingWrapper = defineTransformation({
  kind: 'add_forwarding_wrapper',
  summary: 'Sends a call through a new function that only forwards it.',
  weight: 2,
  freshIds: idsIn,

  check(context, message) {
    const call = callOf(context.module, message.functionCallId);
    if (!call) return refuse('no-such-call');
    if (!INLINING_HINTS.includes(message.functionControl)) return refuse('wrong-control');
    const refusal = idRefusal(context, message, idsFor(call));
    return refusal ? refuse(refusal) : accept(call);
  },

  apply(context, call, message) {
    const { module, edit, facts } = context;
    const ids = new FreshIds(context, message);
    const callee = calleeOf(module, call);
    const { returnType, functionType } = callee;
    const wrapper = edit.insertFunction(
      value(Op.Function, returnType, ids.spare(), message.functionControl, functionType),
    );
    const passed = callee.parameters.map(({ typeId, id }) => {
      const parameter = edit.insert(wrapper.header, value(Op.FunctionParameter, typeId, ids.spare()));
      edit.copyDecorations(id, parameter.id);
      return parameter.id;
    });
    const block = edit.appendBlock(wrapper, ids.spare());
    const result = edit.append(block, value(Op.FunctionCall, returnType, ids.spare(), callee.id, ...passed)).id;
    edit.append(block, returnsVoid(callee) ? statement(Op.Return) : statement(Op.ReturnValue, result));
    copyValueDecorations(edit, call.id, result);
    if (facts.isDead(call.block)) facts.markDead(block);
    edit.setOperand(call, 0, wrapper.id);
  },

  propose(proposer) {
    const call = drawCall(proposer, () => true);
    if (!call) return undefined;
    const functionControl = proposer.choose.oneOf(INLINING_HINTS);
    return { functionCallId: call.id, functionControl, spareId: times(idsFor(call), proposer.fresh) };
  },

  followUp({ module, recommend }, { spareId }) {
    const entry = module.function(spareId[0])?.entry.id;
    recommend(['permute_function_parameters', 'replace_access_chain_args', 'return_through_memory'], entry);
  },
});

function idsFor({ operands }: Instruction): number {
  return operands.length + 2;
}
