import type { TransformationAddParameter } from '../../../proto/messages.generated.ts';
import { value } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { MAX_PARAMETERS } from '../../../spirv/limits.ts';
import type { Module } from '../../../spirv/module.ts';
import { isOwnClass, isPlainData, isPointerType, pointeeOf, storageClassOf } from '../../../spirv/types.ts';
import { isPassableData } from '../../compat/type-choices.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { mapOfPairs, type Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { appendParameter, isOnlyCalled, linkageHazard, updateFunctionType } from '../../shared/calls/signature.ts';
import { drawVariableType } from '../../shared/pointers/variables.ts';
import { mayPass, supplyIrrelevantArgument } from './arguments.ts';
import { drawCallee } from './call-sites.ts';

/** A proposer leaves alone a function with more parameters or calls than this. */
const CROWD = 12;

/**
 * Gives a function one more parameter, and each call an argument for it. The parameter, or what it points to, is irrelevant.
 *
 * Meaning is preserved: nothing uses the parameter yet.
 */
export const addParameter = defineTransformation({
  kind: 'add_parameter',
  summary: 'Gives a function a parameter whose value does not matter.',
  weight: 4,
  freshIds: ({ parameterFreshId, functionTypeFreshId }) => [parameterFreshId, functionTypeFreshId],

  check(context, { functionId, parameterFreshId, parameterTypeId: type, callParameterIds, functionTypeFreshId }) {
    const { module, facts } = context;
    const fn = module.function(functionId);
    if (!fn || !isOnlyCalled(fn) || fn.parameters.length >= MAX_PARAMETERS) return refuse('signature-is-fixed');
    if (!isSupported(module, type)) return refuse('unsupported-type');
    const argumentFor = mapOfPairs(callParameterIds);
    const isPointer = isPointerType(module, type);
    let hazard = linkageHazard(fn) ?? (!isPlainData(module, pointeeOf(module, type) || type) && 'not-plain-data');
    for (const call of fn.calls as Placed[]) {
      const argument = argumentFor.get(call.id) ?? 0;
      if (!mayPass(context, argument, type, call)) return refuse('wrong-argument');
      if (isPointer && !facts.irrelevantPointees.has(argument) && !facts.isDead(call.block)) hazard = 'pointee-matters';
      if (module.opcodeOf(argument) === Op.Undef) hazard = 'undefined-argument';
    }
    if (storageClassOf(module, type) === StorageClass.Workgroup) hazard ||= 'may-race';
    if (!module.areFresh([parameterFreshId, functionTypeFreshId])) return refuse('id-in-use');
    return accept({ fn, argumentFor }, hazard);
  },

  apply({ module, edit, facts }, { fn, argumentFor }, { parameterFreshId, parameterTypeId, functionTypeFreshId }) {
    appendParameter(edit, fn, value(Op.FunctionParameter, parameterTypeId, parameterFreshId));
    for (const call of fn.calls) edit.appendOperands(call, argumentFor.get(call.id) as Id);
    updateFunctionType(edit, fn, () => functionTypeFreshId);
    if (isPointerType(module, parameterTypeId)) facts.markPointeeIrrelevant(parameterFreshId);
    else facts.markIrrelevant(parameterFreshId);
  },

  propose(proposer) {
    const { module, choose, supply } = proposer;
    const fn = drawCallee(proposer, hasRoomForParameter);
    if (!fn) return undefined;
    const type = drawVariableType(proposer);
    const storageClass = module.isShader && choose.chance(0.3) ? StorageClass.Private : StorageClass.Function;
    return newParameter(proposer, fn, choose.chance(0.3) ? supply.pointerType(storageClass, type) : type);
  },

  followUp({ module, recommend }, { functionId }) {
    const entry = module.function(functionId)?.entry.id;
    recommend(['replace_irrelevant_id', 'replace_params_with_struct', 'permute_function_parameters'], entry);
  },
});

export function hasRoomForParameter({ parameters, calls }: SpirvFunction): boolean {
  return parameters.length < CROWD && calls.length < CROWD;
}

/** The message that adds a parameter of the type, after the steps that its arguments need. */
export function newParameter(proposer: Proposer, fn: SpirvFunction, type: Id): TransformationAddParameter {
  return {
    functionId: fn.id,
    parameterTypeId: type,
    callParameterIds: fn.calls.map((call) => ({
      first: call.id,
      second: supplyIrrelevantArgument(proposer, type, call as Placed),
    })),
    parameterFreshId: proposer.fresh(),
    functionTypeFreshId: proposer.fresh(),
  };
}

function isSupported(module: Module, type: Id): boolean {
  const storageClass = storageClassOf(module, type);
  if (storageClass === undefined) return isPassableData(module, type);
  const pointee = pointeeOf(module, type);
  if (!isOwnClass(storageClass) && storageClass !== StorageClass.Workgroup) return false;
  return isPassableData(module, pointee);
}
