import { firstInsertionPoint } from '../../../spirv/availability.ts';
import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { isPlainData } from '../../../spirv/types.ts';
import { isPassableData } from '../../compat/type-choices.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { mapOfPairs, pairsFor, secondsOf } from '../../engine/descriptors.ts';
import {
  appendParameter,
  changeableParameter,
  linkageHazard,
  mayBecomeValue,
  updateFunctionType,
} from '../../shared/calls/signature.ts';
import { idsOf } from '../../shared/graph/block-copies.ts';
import { canBeRerouted, drawCallee } from './call-sites.ts';

/**
 * Replaces some parameters by one struct, which goes last.
 *
 * Meaning is preserved: each caller packs the arguments, and the callee unpacks them under the parameters' ids.
 */
export const replaceParamsWithStruct = defineTransformation({
  kind: 'replace_params_with_struct',
  summary: 'Passes several arguments in one struct.',
  weight: 3,
  freshIds: (message) => [
    message.freshFunctionTypeId,
    message.freshParameterId,
    ...secondsOf(message.callerIdToFreshCompositeId),
  ],

  check({ module }, message) {
    const {
      parameterId: ids,
      freshFunctionTypeId,
      freshParameterId,
      callerIdToFreshCompositeId,
      structTypeId,
    } = message;
    const fn = changeableParameter(module, ids[0] ?? 0)?.fn;
    if (!fn) return refuse('not-a-changeable-parameter');
    const { parameters } = fn;
    const indexes = ids.map((id) => parameters.findIndex((parameter) => parameter.id === id));
    if (indexes.some((index, at) => index < 0 || indexes.indexOf(index) < at)) return refuse('wrong-parameters');
    const types = ids.map((id) => module.typeOf(id));
    if (!ids.every((id, at) => isPassableData(module, types[at]) && mayBecomeValue(module, id)))
      return refuse('unsupported-parameter');
    const struct = module.findGlobal(Op.TypeStruct, 0, types, (id) => !structTypeId || id === structTypeId);
    if (!struct) return refuse('no-struct-type');
    const packFor = mapOfPairs(callerIdToFreshCompositeId);
    if (!fn.calls.every(({ id }) => packFor.has(id))) return refuse('call-has-no-id');
    if (!module.areFresh([freshFunctionTypeId, freshParameterId, ...packFor.values()])) return refuse('id-in-use');
    const hazard = linkageHazard(fn) ?? (!isPlainData(module, struct) && 'not-plain-data');
    return accept({ fn, indexes, struct, packFor }, hazard);
  },

  apply({ edit }, { fn, indexes, struct, packFor }, { freshFunctionTypeId, freshParameterId }) {
    const { parameters } = fn;
    appendParameter(edit, fn, value(Op.FunctionParameter, struct, freshParameterId));
    for (const call of fn.calls) {
      const pack = packFor.get(call.id) as Id;
      const members = indexes.map((index) => call.operands[index + 1]);
      edit.insertBefore(call, value(Op.CompositeConstruct, struct, pack, ...members));
      edit.setOperands(call, [...call.operands.filter((_, slot) => !indexes.includes(slot - 1)), pack]);
    }
    for (const [member, index] of indexes.entries()) {
      const { typeId, id } = parameters[index];
      edit.remove(parameters[index]);
      edit.insertBefore(
        firstInsertionPoint(fn.entry),
        value(Op.CompositeExtract, typeId, id, freshParameterId, member),
      );
    }
    updateFunctionType(edit, fn, () => freshFunctionTypeId);
  },

  propose(proposer) {
    const { module, choose, supply, fresh } = proposer;
    const suits = (at: Instruction): boolean => canBeRerouted(module, at);
    const fn = drawCallee(proposer, ({ parameters }) => parameters.some(suits));
    if (!fn) return undefined;
    const packed = choose.shuffled(fn.parameters.filter(suits)).slice(0, choose.between(1, 5));
    const types = packed.map(({ typeId }) => typeId);
    const structTypeId = supply.structType(types);

    return {
      parameterId: idsOf(packed),
      freshFunctionTypeId: fresh(),
      freshParameterId: fresh(),
      callerIdToFreshCompositeId: pairsFor(idsOf(fn.calls), fresh),
      structTypeId: structTypeId === module.findGlobal(Op.TypeStruct, 0, types) ? 0 : structTypeId,
    };
  },
});
