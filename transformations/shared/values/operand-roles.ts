// What each id operand of an instruction will put up with. Whatever is not listed is taken to want its very id.

import { isDebugInstruction, rootOfPointer } from '../../../spirv/effects.ts';
import { Capability, DebugOp, Dim, Glsl, ImageOperands, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { coreGrammar } from '../../../spirv/grammar.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { FIRST_EXTENSION_OPCODE } from '../../../spirv/opcodes.ts';
import { walkOperands } from '../../../spirv/operands.ts';
import { elementTypeOf, isPointerType, pointeeOf, storageClassOf } from '../../../spirv/types.ts';

export enum Role {
  /** Any equal value of the type will do. */
  Free,
  /** The module may stay valid with another id here, but not keep its meaning or Vulkan's rules. */
  Doubtful,
  /** The validator wants a constant. */
  Constant,
  /** The validator wants more than a constant, or it is no value at all. */
  Fixed,
}

const PURE_CATEGORIES = ['Arithmetic', 'Bit', 'Composite', 'Conversion', 'Derivative', 'Relational_and_Logical'];
const pureOpcodes: (boolean | undefined)[] = new Array(FIRST_EXTENSION_OPCODE).fill(undefined);

function isPure(opcode: Op): boolean {
  if (opcode >= FIRST_EXTENSION_OPCODE) return false;
  pureOpcodes[opcode] ??= PURE_CATEGORIES.includes(coreGrammar.instruction(opcode)?.category ?? '');
  return pureOpcodes[opcode];
}

/** `slot` is the position of an id in `user.operands`. */
export function roleOf(module: Module, user: Instruction, slot: number): Role {
  const { opcode, operands } = user;
  if (isPure(opcode)) return Role.Free;
  switch (opcode) {
    case Op.Phi:
      return slot % 2 === 0 ? Role.Free : Role.Fixed;
    case Op.ReturnValue:
    case Op.BranchConditional:
    case Op.Switch:
      return slot === 0 ? Role.Free : Role.Fixed;
    case Op.Load:
      return slot === 0 ? Role.Free : Role.Constant;
    case Op.Store:
    case Op.CopyMemory:
      return slot < 2 ? Role.Free : Role.Constant;
    case Op.Variable:
      return Role.Constant;
    case Op.FunctionCall:
      return slot === 0 || isPointerType(module, module.typeOf(operands[slot])) ? Role.Fixed : Role.Free;
    case Op.AccessChain:
    case Op.InBoundsAccessChain:
      return roleInChain(module, user, slot, 1);
    case Op.PtrAccessChain:
    case Op.InBoundsPtrAccessChain:
      return slot === 1 ? Role.Free : roleInChain(module, user, slot, 2);
    case Op.ImageTexelPointer:
      return [Role.Doubtful, Role.Free, Role.Fixed][slot];
    case Op.ExtInst:
    case Op.ExtInstWithForwardRefsKHR:
      return roleInExtendedSet(module, user, slot);
    default:
      return roleByGrammar(module, user, slot);
  }
}

function roleInChain(module: Module, { operands }: Instruction, slot: number, firstIndex: number): Role {
  if (slot === 0) return Role.Free;
  const baseType = module.typeOf(operands[0]);
  let type = pointeeOf(module, baseType);
  for (let at = firstIndex; at < slot; at++)
    type = elementTypeOf(module, type, module.definition(operands[at])?.operands[0] ?? 0);
  if (type === 0 || module.opcodeOf(type) === Op.TypeStruct) return Role.Fixed;
  switch (storageClassOf(module, baseType)) {
    case StorageClass.UniformConstant:
    case StorageClass.Uniform:
    case StorageClass.StorageBuffer: {
      // An array of descriptors takes a computed index only with a device feature.
      const isOutermost =
        module.isShader && type === pointeeOf(module, rootOfPointer(module, operands[0])?.typeId ?? 0);
      return isOutermost ? Role.Doubtful : Role.Free;
    }
    case StorageClass.Output:
      // Per-vertex outputs are written at the invocation's own index, which back ends match by its spelling.
      return mayShareOutputs(module) ? Role.Doubtful : Role.Free;
    default:
      return Role.Free;
  }
}

const SHARING_OUTPUTS = [Capability.Tessellation, Capability.MeshShadingEXT, Capability.MeshShadingNV];

/** Tessellation control and mesh invocations see each other's outputs. */
export function mayShareOutputs(module: Module): boolean {
  return SHARING_OUTPUTS.some((capability) => module.declares(capability));
}

function roleInExtendedSet(module: Module, user: Instruction, slot: number): Role {
  if (slot === 0) return Role.Fixed;
  if (isDebugInstruction(module, user)) {
    // The writer leaves out a DebugDeclare or DebugValue whose new operand is invalid, unless a later step mends it.
    const isLocal = user.operands[1] === DebugOp.Value || user.operands[1] === DebugOp.Declare;
    return isLocal && (slot === 3 || slot >= 5) && module.usersOf(user.id).length === 0 ? Role.Doubtful : Role.Fixed;
  }
  const set = module.extendedSetName(user.operands[0]);
  if (set === 'GLSL.std.450') {
    const interpolates = user.operands[1] >= Glsl.InterpolateAtCentroid && user.operands[1] <= Glsl.InterpolateAtOffset;
    return interpolates && slot === 2 ? Role.Doubtful : Role.Free;
  }
  const isPointer = isPointerType(module, module.typeOf(user.operands[slot]));
  return set === 'OpenCL.std' && !isPointer ? Role.Free : Role.Doubtful;
}

function roleByGrammar(module: Module, user: Instruction, slot: number): Role {
  const { opcode, operands } = user;
  let kindName = '';
  let maskSlot = operands.length;
  walkOperands(opcode, operands, module, ({ name }, start) => {
    if (start === slot) kindName = name;
    if (name === 'ImageOperands') maskSlot = start;
  });
  if (kindName === 'IdScope' || kindName === 'IdMemorySemantics')
    return module.isShader ? Role.Constant : Role.Doubtful;
  if (module.typeOf(operands[slot]) === 0) return Role.Fixed;
  switch (coreGrammar.instruction(opcode)?.category) {
    case 'Atomic':
      return Role.Free;
    case 'Image':
      if (slot > maskSlot) return roleOfImageOperand(operands[maskSlot], slot - maskSlot - 1);
      return opcode < FIRST_EXTENSION_OPCODE ? roleInImageInstruction(module, user, slot) : Role.Doubtful;
    case 'Non-Uniform':
      return roleInSubgroupOperation(module, user, slot);
    default:
      return takesConstant(opcode, slot) ? Role.Constant : Role.Doubtful;
  }
}

function roleInImageInstruction(module: Module, { opcode, operands }: Instruction, slot: number): Role {
  if (slot === 2 && (opcode === Op.ImageGather || opcode === Op.ImageSparseGather)) return Role.Doubtful;
  const readsSubpass =
    opcode === Op.ImageRead && module.definition(module.typeOf(operands[0]))?.operands[1] === Dim.SubpassData;
  return readsSubpass ? Role.Doubtful : Role.Free;
}

function roleOfImageOperand(mask: number, position: number): Role {
  let passed = 0;
  for (let bit = 1; bit <= ImageOperands.MinLod; bit <<= 1) {
    if (mask & bit) passed += bit === ImageOperands.Grad ? 2 : 1;
    if (passed <= position) continue;
    return bit === ImageOperands.ConstOffset || bit === ImageOperands.ConstOffsets ? Role.Constant : Role.Free;
  }
  return Role.Doubtful;
}

function roleInSubgroupOperation(module: Module, { opcode }: Instruction, slot: number): Role {
  if (opcode >= Op.GroupNonUniformIAdd && opcode <= Op.GroupNonUniformLogicalXor)
    return slot === 2 ? Role.Free : Role.Constant;
  if (opcode >= FIRST_EXTENSION_OPCODE) return Role.Doubtful;
  if (slot === 2 && opcode === Op.GroupNonUniformQuadSwap) return Role.Constant;
  if (slot === 2 && (opcode === Op.GroupNonUniformBroadcast || opcode === Op.GroupNonUniformQuadBroadcast))
    return module.minorVersion < 5 ? Role.Constant : Role.Doubtful;
  return Role.Free;
}

function takesConstant(opcode: Op, slot: number): boolean {
  switch (opcode) {
    case Op.EmitStreamVertex:
    case Op.EndStreamPrimitive:
      return true;
    case Op.GroupNonUniformRotateKHR:
      return slot === 3;
    case Op.CooperativeMatrixLoadKHR:
      return slot === 1;
    case Op.CooperativeMatrixStoreKHR:
    case Op.CooperativeMatrixLoadNV:
      return slot === 2;
    case Op.CooperativeMatrixStoreNV:
      return slot === 3;
    default:
      return slot === 1 && coreGrammar.instruction(opcode)?.names[0].startsWith('OpRayQueryGet') === true;
  }
}
