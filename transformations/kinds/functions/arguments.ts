// What a call may be passed.

import { isAvailableBefore } from '../../../spirv/availability.ts';
import { entryPointsReaching } from '../../../spirv/call-graph.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import {
  hasPhysicalAddressing,
  hasVariablePointers,
  holdsStorageOnlyType,
  isOwnClass,
  isPlainData,
  pointeeOf,
  storageClassOf,
} from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import type { Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { isMemoryObject } from '../../shared/pointers/pointers.ts';
import { suitsVariable } from '../../shared/pointers/variables.ts';
import { isSurelyDefined } from '../../shared/values/defined-values.ts';

/** Whether the module's rules let a call pass this value. It says nothing of where the value is available. */
export function isLegalArgument({ module, validation }: Context, argument: Instruction): boolean {
  const { opcode, typeId } = argument;
  const typeOpcode = module.opcodeOf(typeId);
  if (typeId === 0 || opcode === Op.Function || typeOpcode === Op.TypeVoid) return false;
  if (typeOpcode === Op.TypeUntypedPointerKHR) return opcode === Op.FunctionParameter;
  const storageClass = storageClassOf(module, typeId);
  if (storageClass === undefined) return !holdsStorageOnlyType(module, typeId);
  if (validation.relaxLogicalPointer || validation.beforeHlslLegalization || hasPhysicalAddressing(module)) return true;
  switch (storageClass) {
    case StorageClass.PhysicalStorageBuffer:
    case StorageClass.UniformConstant:
      return true;
    case StorageClass.StorageBuffer:
      return hasVariablePointers(module);
    case StorageClass.Workgroup:
      return isMemoryObject(argument) || hasVariablePointers(module, StorageClass.Workgroup);
    default:
      return isMemoryObject(argument) && (isOwnClass(storageClass) || storageClass === StorageClass.AtomicCounter);
  }
}

/** Whether a call that stands at `anchor` may pass `id` for a parameter of the type. */
export function mayPass(context: Context, id: Id, type: Id, anchor: Placed): boolean {
  const { module } = context;
  const argument = module.definition(id);
  if (argument?.typeId !== type || !isAvailableBefore(module, id, anchor)) return false;
  if (argument.opcode === Op.SampledImage && argument.block !== anchor.block) return false;
  const needsListing = module.minorVersion >= 4 && argument.opcode === Op.Variable && !argument.block;
  if (needsListing && !entryPointsReaching(anchor.block.fn).every((entry) => entry.uses(id))) return false;
  return isLegalArgument(context, argument);
}

export function canSupplyArgument(module: Module, type: Id): boolean {
  const storageClass = storageClassOf(module, type);
  if (storageClass === undefined) return isPlainData(module, type);
  return isOwnClass(storageClass) && suitsVariable(module, pointeeOf(module, type));
}

/** An argument whose value, or whose pointee, nothing depends on; 0 if there can be none. */
export function supplyIrrelevantArgument(proposer: Proposer, type: Id, anchor: Placed): Id {
  const { module, choose, sites, supply, declare } = proposer;
  if (!canSupplyArgument(module, type)) return 0;
  const storageClass = storageClassOf(module, type);
  if (storageClass === undefined) {
    const computed = choose.chance() && sites.valueOfType(type, anchor, ({ id }) => isSurelyDefined(module, id));
    if (computed && mayPass(proposer.context, computed.id, type, anchor)) return computed.id;
    return supply.constant(type, choose.below(3), true) || supply.null(type);
  }
  const pointee = pointeeOf(module, type);
  // A new variable aliases no other argument.
  const fields = { typeId: type, initializerId: supply.null(pointee), valueIsIrrelevant: true };
  return storageClass === StorageClass.Function
    ? declare('add_local_variable', { functionId: anchor.block.fn.id, ...fields })
    : declare('add_global_variable', { storageClass, ...fields });
}
