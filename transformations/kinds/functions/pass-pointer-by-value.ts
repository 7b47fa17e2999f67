import type { TransformationPassPointerByValue } from '../../../proto/messages.generated.ts';
import { firstInsertionPoint } from '../../../spirv/availability.ts';
import { statement, value, variable } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import { pointeeOf, storageClassOf } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import type { Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import {
  changeableParameter,
  hasPrivateSignature,
  type Parameter,
  updateFunctionType,
} from '../../shared/calls/signature.ts';
import { suitsVariable } from '../../shared/pointers/variables.ts';
import { hasOnlyRelaxedPrecision } from '../../shared/values/value-decorations.ts';
import { drawParameter } from './call-sites.ts';
import { checkCopying } from './copy-in-copy-out.ts';
import { FreshIds, idRefusal, idsIn } from './fresh-ids.ts';
import { useOfPointer } from './pointer-use.ts';

/**
 * Turns a Function pointer that the callee only reads through into a value. Callers load it, and the callee stores it in
 * a variable that takes over the pointer's id.
 *
 * Meaning is preserved: nothing writes the memory during the call, so the copy holds what the original does.
 */
export const passPointerByValue = defineTransformation({
  kind: 'pass_pointer_by_value',
  summary: 'Passes the value behind a pointer that the callee only reads.',
  weight: 3,
  freshIds: idsIn,

  check(context, message) {
    const parameter = changeableParameter(context.module, message.parameterId);
    if (!parameter || !hasPrivateSignature(parameter.fn)) return refuse('not-a-changeable-parameter');
    const refusal = parameterRefusal(context, parameter) ?? idRefusal(context, message, idsFor(parameter.fn));
    return refusal ? refuse(refusal) : accept(parameter);
  },

  apply(context, { definition, fn, index }, message) {
    const { module, edit, facts } = context;
    const ids = new FreshIds(context, message);
    const { id: pointer, typeId: pointerType } = definition;
    const type = pointeeOf(module, pointerType);
    edit.rewrite(definition, Op.FunctionParameter, [], type, ids.spare());
    edit.prepend(fn.entry, variable(pointerType, pointer, StorageClass.Function));
    edit.insertBefore(firstInsertionPoint(fn.entry), statement(Op.Store, pointer, definition.id));
    // It holds nothing before that store, so other steps must not take to reading it.
    facts.irrelevantPointees.delete(pointer);
    for (const call of fn.calls) {
      const loaded = edit.insertBefore(call, value(Op.Load, type, ids.spare(), call.operands[index + 1]));
      edit.setOperand(call, index + 1, loaded.id);
    }
    updateFunctionType(edit, fn, ids.spare);
  },

  propose(proposer) {
    const { context, module, enable } = proposer;
    const suits = ({ id }: Instruction): boolean =>
      !parameterRefusal(context, changeableParameter(module, id) as Parameter);
    const parameter =
      drawParameter(proposer, suits) ?? (enable('pass_value_by_pointer') && drawParameter(proposer, suits));
    return parameter && byValue(proposer, parameter.definition);
  },
});

export function byValue(proposer: Proposer, { id, fn }: Instruction): TransformationPassPointerByValue {
  return { parameterId: id, spareId: times(idsFor(fn as SpirvFunction), proposer.fresh) };
}

function idsFor({ calls }: SpirvFunction): number {
  return calls.length + 2;
}

function parameterRefusal(context: Context, { definition: { id, typeId }, fn, index }: Parameter): string | undefined {
  const { module } = context;
  const isLocal = storageClassOf(module, typeId) === StorageClass.Function;
  if (!isLocal || !suitsVariable(module, pointeeOf(module, typeId)) || !hasOnlyRelaxedPrecision(module, id))
    return 'unsupported-parameter';
  const { writes, escapes } = useOfPointer(module, id);
  if (writes || escapes) return 'callee-needs-the-original';
  for (const call of fn.calls as Placed[]) {
    const { refusal, plan } = checkCopying(context, call, index);
    if (refusal !== undefined) return refusal;
    if (plan.copiesOut) return 'may-be-aliased';
    if (!plan.copiesIn || module.typeOf(plan.pointer.id) !== typeId) return 'argument-cannot-be-loaded';
  }
  return undefined;
}
