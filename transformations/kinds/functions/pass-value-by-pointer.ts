import { firstInsertionPoint } from '../../../spirv/availability.ts';
import { statement, value, variable } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import { times } from '../../../spirv/lists.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { dropPromises } from '../../shared/calls/function-control.ts';
import { changeableParameter, hasPrivateSignature, updateFunctionType } from '../../shared/calls/signature.ts';
import { declareVariable } from '../../shared/pointers/variables.ts';
import { canBeRerouted, drawParameter } from './call-sites.ts';
import { FreshIds, idRefusal, idsIn } from './fresh-ids.ts';

/**
 * Turns a value parameter into a pointer. Each call stores its argument in a new variable, local or Private, and the
 * callee loads it under the old parameter's id.
 *
 * Meaning is preserved: the variable is that call's alone, and is written right before the call and read right after.
 */
export const passValueByPointer = defineTransformation({
  kind: 'pass_value_by_pointer',
  summary: 'Passes an argument through a pointer to a new variable.',
  weight: 3,
  freshIds: idsIn,

  check(context, message) {
    const { module } = context;
    const parameter = changeableParameter(module, message.parameterId);
    if (!parameter || !hasPrivateSignature(parameter.fn)) return refuse('not-a-changeable-parameter');
    if (!canBeRerouted(module, parameter.definition)) return refuse('unsupported-parameter');
    if (message.usesGlobal && !module.isShader) return refuse('no-private-memory');
    const refusal = idRefusal(context, message, idsFor(parameter.fn));
    return refusal ? refuse(refusal) : accept(parameter);
  },

  apply(context, { definition, fn, index }, message) {
    const { edit } = context;
    const ids = new FreshIds(context, message);
    const { id, typeId } = definition;
    const pointer = ids.spare();
    const storageClass = message.usesGlobal ? StorageClass.Private : StorageClass.Function;
    const pointerType = ids.pointerType(storageClass, typeId);
    edit.rewrite(definition, Op.FunctionParameter, [], pointerType, pointer);
    edit.insertBefore(firstInsertionPoint(fn.entry), value(Op.Load, typeId, id, pointer));
    for (const call of fn.calls) {
      const temporary = variable(pointerType, ids.spare(), storageClass);
      declareVariable(context, temporary, call.fn);
      edit.insertBefore(call, statement(Op.Store, temporary.id, call.operands[index + 1]));
      edit.setOperand(call, index + 1, temporary.id);
    }
    updateFunctionType(edit, fn, ids.spare);
    dropPromises(edit, fn);
  },

  propose(proposer) {
    const { module, choose } = proposer;
    const parameter = drawParameter(proposer, (at) => canBeRerouted(module, at));
    if (!parameter) return undefined;
    const usesGlobal = module.isShader && choose.chance(0.3);
    return { parameterId: parameter.definition.id, usesGlobal, spareId: times(idsFor(parameter.fn), proposer.fresh) };
  },

  followUp({ module, recommend }, { parameterId }) {
    recommend(
      ['replace_access_chain_args', 'inline_function'],
      module.definition(parameterId)?.fn?.calls[0]?.block?.id,
    );
  },
});

function idsFor({ calls }: SpirvFunction): number {
  return calls.length + 3;
}
