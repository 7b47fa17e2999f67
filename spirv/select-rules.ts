// What an OpSelect may yield.
import { AddressingModel, Capability, Op } from './enums.generated.ts';
import type { Id } from './instruction.ts';
import type { Module } from './module.ts';
import { hasVariablePointers, isPlainData, isScalarType } from './types.ts';

/** From SPIR-V 1.4, one boolean may choose between whole composites. Before, a vector needs one for each lane. */
export function selectsComposites(module: Module): boolean {
  return module.minorVersion >= 4;
}

/** Whether it may yield the type, given a condition of the right shape. */
export function isSelectableType(module: Module, type: Id): boolean {
  switch (module.opcodeOf(type)) {
    case Op.TypeBool:
    case Op.TypeInt:
    case Op.TypeFloat:
    case Op.TypeVector:
      return true;
    case Op.TypeMatrix:
    case Op.TypeArray:
    case Op.TypeStruct:
      return selectsComposites(module);
    case Op.TypePointer:
      return module.memoryModel.first?.operands[0] !== AddressingModel.Logical || hasVariablePointers(module);
    case Op.TypeImage:
    case Op.TypeSampler:
    case Op.TypeSampledImage:
      return module.declares(Capability.BindlessTextureNV);
    default:
      return false;
  }
}

/** Whether it is plain data that one boolean may choose. */
export function isSelectableData(module: Module, type: Id): boolean {
  return isPlainData(module, type) && (selectsComposites(module) || isScalarType(module, type));
}
