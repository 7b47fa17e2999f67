import { value } from '../../../spirv/build.ts';
import { Effect, effectsOfCalling } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { isSelectableData } from '../../../spirv/select-rules.ts';
import { isPlainData, isScalarType, pointeeOf } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import type { Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { hasPrivateSignature, returnsVoid } from '../../shared/calls/signature.ts';
import { isSurelyDefined } from '../../shared/values/defined-values.ts';
import { isConditionBefore } from '../../shared/values/usable-values.ts';
import { copyValueDecorations } from '../../shared/values/value-decorations.ts';
import { hasRoomForParameter, newParameter } from './add-parameter.ts';
import { mayPass } from './arguments.ts';
import { calleeOf, callOf, drawCall } from './call-sites.ts';
import { canAffordCall } from './growth.ts';
import { byValue } from './pass-pointer-by-value.ts';

/**
 * Passes a call an OpSelect between one of its arguments and another value.
 *
 * Meaning is preserved: the condition is a constant that chooses the old argument, or the two values are equal,
 * or the parameter's value does not matter.
 */
export const selectArgument = defineTransformation({
  kind: 'select_argument',
  summary: 'Passes a call an OpSelect that yields the same argument.',
  weight: 2,
  freshIds: freshIdOf,

  check(context, { functionCallId, argumentIndex, conditionId, otherId, argumentIsFirst, freshId }) {
    const { module, facts } = context;
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const call = callOf(module, functionCallId);
    const argument = call?.operands[argumentIndex + 1] ?? 0;
    if (!call || !isSelectableData(module, module.typeOf(argument))) return refuse('argument-cannot-be-selected');
    if (!isConditionBefore(module, conditionId, call) || !isSurelyDefined(module, conditionId))
      return refuse('wrong-condition');
    if (!mayPass(context, otherId, module.typeOf(argument), call)) return refuse('wrong-other-value');
    if (otherId !== argument && !isSurelyDefined(module, otherId)) return refuse('wrong-other-value');
    const choosesArgument =
      module.opcodeOf(conditionId) === (argumentIsFirst ? Op.ConstantTrue : Op.ConstantFalse) &&
      !facts.isIrrelevant(conditionId);
    const areEqual = otherId === argument || facts.synonyms.areCertainlyEqual(otherId, argument);
    return choosesArgument || areEqual || isFree(context, call, argumentIndex)
      ? accept(call)
      : refuse('changes-the-argument');
  },

  apply({ module, edit }, call, { argumentIndex, conditionId, otherId, argumentIsFirst, freshId }) {
    const argument = call.operands[argumentIndex + 1];
    const operands = argumentIsFirst ? [argument, otherId] : [otherId, argument];
    edit.insertBefore(call, value(Op.Select, module.typeOf(argument), freshId, conditionId, ...operands));
    copyValueDecorations(edit, argument, freshId);
    edit.setOperand(call, argumentIndex + 1, freshId);
  },

  propose(proposer) {
    const { context, module, choose, sites, supply } = proposer;
    const call = drawCall(proposer, (at) => suitsDistribution(at, calleeOf(module, at)));
    const argumentIndex = call && drawArgument(proposer, call);
    if (!call || argumentIndex === undefined) return undefined;
    const argument = call.operands[argumentIndex + 1];
    const type = module.typeOf(argument);
    const isDefined = ({ id }: Instruction): boolean => isSurelyDefined(module, id);
    const computed =
      choose.chance(0.7) && sites.valueOfType(supply.boolType(), call, (at) => at.block && isDefined(at));
    const argumentIsFirst = choose.chance();
    const otherId =
      computed && !isFree(context, call, argumentIndex)
        ? argument
        : (sites.valueOfType(type, call, (at) => at.id !== argument && isDefined(at))?.id ?? supply.constant(type, 1));
    const conditionId = computed ? computed.id : supply.bool(argumentIsFirst);
    return { functionCallId: call.id, argumentIndex, conditionId, otherId, argumentIsFirst, freshId: proposer.fresh() };
  },

  followUp({ module, recommend }, { freshId }) {
    recommend(
      ['distribute_call_over_select', 'replace_boolean_constant_with_constant_binary'],
      module.definition(freshId)?.block?.id,
    );
  },
});

/** The select is there for the call to be distributed over. */
function suitsDistribution({ block }: Placed, callee: SpirvFunction): boolean {
  const { module, returnType } = callee;
  const canMerge = returnsVoid(callee) || isPlainData(module, returnType);
  return canMerge && !(effectsOfCalling(callee) & Effect.Convergent) && canAffordCall(block.fn, callee);
}

function isFree({ module, facts }: Context, call: Placed, index: number): boolean {
  return facts.isDead(call.block) || facts.irrelevantIds.has(calleeOf(module, call).parameters[index].id);
}

/** Front ends pass most arguments through pointers, so one of those may first have to become a value. */
function drawArgument(proposer: Proposer, call: Placed): number | undefined {
  const { module, choose, supply, take } = proposer;
  const callee = calleeOf(module, call);
  const indexes = (): number[] => callee.parameters.map((_, at) => at);
  const draw = (): number | undefined =>
    choose.find(indexes(), (at) => isSelectableData(module, module.typeOf(call.operands[at + 1])));
  const existing = draw();
  if (existing !== undefined || !hasPrivateSignature(callee)) return existing;
  const pointer = choose.find(callee.parameters, ({ typeId }) => isScalarType(module, pointeeOf(module, typeId)));
  if (pointer && take('pass_pointer_by_value', byValue(proposer, pointer))) return draw();
  if (hasRoomForParameter(callee)) take('add_parameter', newParameter(proposer, callee, supply.intType()));
  return draw();
}
