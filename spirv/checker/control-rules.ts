// Functions, calls, branches and OpPhi, one instruction at a time.
import type { Block } from '../block.ts';
import { AddressingModel, Capability, Op, StorageClass } from '../enums.generated.ts';
import type { Id } from '../instruction.ts';
import type { Module } from '../module.ts';
import { hasPhysicalAddressing, hasVariablePointers, isPointerType, pointeeOf, storageClassOf } from '../types.ts';
import { matchLogically } from './composite-rules.ts';
import { addressingModelOf, BOOL, type CheckedInstruction, type Complaint, INT, type RuleTable } from './rule.ts';

function checkFunctionType({ module, type, operands, fn }: CheckedInstruction): Complaint {
  const declared = module.definition(operands[1]);
  if (declared?.opcode !== Op.TypeFunction) return `%${operands[1]} is not a function type`;
  if (declared.operands[0] !== type) return `its result type is not the one in %${declared.id}`;
  const misfit = fn?.parameters.find(({ typeId }, at) => typeId !== declared.operands[at + 1]);
  return misfit && `parameter %${misfit.id} does not fit the function type %${declared.id}`;
}

function checkCall(checked: CheckedInstruction): Complaint {
  const { module, type, operands, validation } = checked;
  const callee = module.function(operands[0]);
  if (!callee) return `%${operands[0]} is not a function`;
  if (callee.returnType !== type) return `%${callee.id} does not return its result type`;
  const declared = module.definition(callee.functionType)?.operands ?? [];
  if (declared.length !== operands.length) return `%${callee.id} takes ${declared.length - 1} arguments`;
  for (let at = 1; at < operands.length; at++) {
    const given = module.typeOf(operands[at]);
    const isTolerated =
      validation.beforeHlslLegalization &&
      isPointerType(module, given) &&
      matchLogically(module, pointeeOf(module, given), pointeeOf(module, declared[at]));
    if (given !== declared[at] && !isTolerated) return `%${operands[at]} must be of type %${declared[at]}`;
    if (isPointerType(module, given) && !mayPassPointer(checked, operands[at])) {
      return `the pointer %${operands[at]} cannot be an argument without --relax-logical-pointer`;
    }
  }
  return undefined;
}

function mayPassPointer({ module, validation }: CheckedInstruction, pointer: Id): boolean {
  if (validation.relaxLogicalPointer || validation.beforeHlslLegalization) return true;
  if (hasPhysicalAddressing(module)) return true;
  const origin = module.opcodeOf(pointer);
  const isWhole = origin === Op.Variable || origin === Op.FunctionParameter;
  switch (storageClassOf(module, module.typeOf(pointer))) {
    case StorageClass.Function:
    case StorageClass.Private:
      return isWhole;
    case StorageClass.Workgroup:
      return isWhole || hasVariablePointers(module, StorageClass.Workgroup);
    case StorageClass.StorageBuffer:
      return hasVariablePointers(module);
    case StorageClass.Input:
    case StorageClass.Output:
    case StorageClass.Uniform:
    case StorageClass.PushConstant:
      return false;
    default:
      return true;
  }
}

function isForbiddenPointer(module: Module, type: Id): boolean {
  return (
    isPointerType(module, type) && addressingModelOf(module) === AddressingModel.Logical && !hasVariablePointers(module)
  );
}

function checkPhi({ module, instruction, type, operands, validation }: CheckedInstruction): Complaint {
  const kind = module.opcodeOf(type);
  const isHandle =
    kind === Op.TypeSampledImage || (module.isShader && (kind === Op.TypeImage || kind === Op.TypeSampler));
  const barsHandles = isHandle && !validation.beforeHlslLegalization && !module.declares(Capability.BindlessTextureNV);
  if (kind === Op.TypeVoid || barsHandles || isForbiddenPointer(module, type)) return `it cannot merge type %${type}`;
  const unnamed = new Set<Block | undefined>(instruction.block?.predecessors);
  for (let at = 0; at < operands.length; at += 2) {
    if (module.typeOf(operands[at]) !== type) return `%${operands[at]} must be of the result type`;
    if (!unnamed.delete(module.block(operands[at + 1])))
      return `%${operands[at + 1]} is no predecessor, or is named twice`;
  }
  const [missing] = unnamed;
  return missing && `it has no value for the predecessor %${missing.id}`;
}

/** Whether the id operands from `first` on are labels of the function. */
function checkLabels({ module, instruction, operands, fn }: CheckedInstruction, first: number): Complaint {
  for (let at = first; at < instruction.idSlots.length; at++) {
    const id = operands[instruction.idSlots[at]];
    const target = module.block(id);
    if (!target || target.fn !== fn) return `%${id} is not a block of this function`;
    if (target.index === 0 && instruction === instruction.block?.terminator) return `%${id} is the entry block`;
  }
  return undefined;
}

function checkConditional(checked: CheckedInstruction): Complaint {
  const { module, operands } = checked;
  if (!BOOL.holds(module.typeOf(operands[0]), checked)) return `%${operands[0]} must be ${BOOL.description}`;
  if (operands.length !== 3 && operands.length !== 5) return 'it takes two branch weights or none';
  if (module.minorVersion >= 6 && operands[1] === operands[2]) return 'from SPIR-V 1.6 its targets must differ';
  return checkLabels(checked, 1);
}

function checkSwitch(checked: CheckedInstruction): Complaint {
  const [selector] = checked.operands;
  if (!INT.holds(checked.module.typeOf(selector), checked)) return `%${selector} must be ${INT.description}`;
  return checkLabels(checked, 1);
}

function checkLoopMerge(checked: CheckedInstruction): Complaint {
  const [merge, continueTarget] = checked.operands;
  if (merge === continueTarget) return 'its merge block and continue target must differ';
  return merge === checked.instruction.block?.id ? 'a loop cannot be its own merge block' : checkLabels(checked, 0);
}

function checkReturnValue({ module, operands, fn, validation }: CheckedInstruction): Complaint {
  const type = module.typeOf(operands[0]);
  if (type !== fn?.returnType || module.opcodeOf(type) === Op.TypeVoid) {
    return `%${operands[0]} must be a value of the function's return type`;
  }
  const isRelaxed = validation.relaxLogicalPointer || validation.beforeHlslLegalization;
  return !isRelaxed && isForbiddenPointer(module, type) ? 'it returns a logical pointer' : undefined;
}

function checkReturn({ module, fn }: CheckedInstruction): Complaint {
  return fn && module.opcodeOf(fn.returnType) !== Op.TypeVoid ? 'the function must return a value' : undefined;
}

export const CONTROL_RULES: RuleTable = [
  [[Op.Function], checkFunctionType],
  [[Op.FunctionCall], checkCall],
  [[Op.Phi], checkPhi],
  [[Op.Branch, Op.SelectionMerge], (checked) => checkLabels(checked, 0)],
  [[Op.BranchConditional], checkConditional],
  [[Op.Switch], checkSwitch],
  [[Op.LoopMerge], checkLoopMerge],
  [[Op.Return], checkReturn],
  [[Op.ReturnValue], checkReturnValue],
];
