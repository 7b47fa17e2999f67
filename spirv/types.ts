// Questions about types. Each takes any id, and answers 0, false or undefined where it makes no sense.
import { decorationsOf, hasDecoration } from './decorations.ts';
import { AddressingModel, Capability, Decoration, Op, StorageClass } from './enums.generated.ts';
import type { Id, Instruction } from './instruction.ts';
import type { Module } from './module.ts';
import { isTypeDeclaration } from './opcodes.ts';

export function isType(module: Module, id: Id): boolean {
  return isTypeDeclaration(module.opcodeOf(id));
}

export function isPointerType(module: Module, type: Id): boolean {
  return module.opcodeOf(type) === Op.TypePointer;
}

export function isScalarType(module: Module, type: Id): boolean {
  const opcode = module.opcodeOf(type);
  return opcode === Op.TypeInt || opcode === Op.TypeFloat || opcode === Op.TypeBool;
}

/** A vector, matrix, sized array or struct. */
export function isCompositeType(module: Module, type: Id): boolean {
  const opcode = module.opcodeOf(type);
  return opcode === Op.TypeVector || opcode === Op.TypeMatrix || opcode === Op.TypeArray || opcode === Op.TypeStruct;
}

export function pointeeOf(module: Module, pointerType: Id): Id {
  const type = module.definition(pointerType);
  return type?.opcode === Op.TypePointer ? type.operands[1] : 0;
}

export function storageClassOf(module: Module, pointerType: Id): StorageClass | undefined {
  const type = module.definition(pointerType);
  return type?.opcode === Op.TypePointer ? type.operands[0] : undefined;
}

/** Memory that no other invocation can see. */
export function isOwnClass(storageClass: number | undefined): boolean {
  return storageClass === StorageClass.Function || storageClass === StorageClass.Private;
}

/** A vector's component type; any other type is its own. */
export function componentTypeOf(module: Module, type: Id): Id {
  const definition = module.definition(type);
  return definition?.opcode === Op.TypeVector ? definition.operands[0] : type;
}

/** A vector's size; 1 for any other type. */
export function componentCountOf(module: Module, type: Id): number {
  const definition = module.definition(type);
  return definition?.opcode === Op.TypeVector ? definition.operands[1] : 1;
}

/** OpTypeInt, OpTypeFloat or OpTypeBool for such a scalar or a vector of it. */
export function componentOpcodeOf(module: Module, type: Id): Op {
  return module.opcodeOf(componentTypeOf(module, type));
}

/** The bit width of an integer or float scalar or vector. */
export function widthOf(module: Module, type: Id): number {
  const scalar = module.definition(componentTypeOf(module, type));
  return scalar?.opcode === Op.TypeInt || scalar?.opcode === Op.TypeFloat ? scalar.operands[0] : 0;
}

/** In bytes. A vector of three is aligned as one of four. */
export function vectorAlignmentOf(module: Module, vector: Id): number {
  return (widthOf(module, vector) / 8) * (componentCountOf(module, vector) === 2 ? 2 : 4);
}

export function isSigned(module: Module, type: Id): boolean {
  const scalar = module.definition(componentTypeOf(module, type));
  return scalar?.opcode === Op.TypeInt && scalar.operands[1] === 1;
}

/** A 32-bit integer scalar of either sign. */
export function isWordType(module: Module, type: Id): boolean {
  return module.opcodeOf(type) === Op.TypeInt && widthOf(module, type) === 32;
}

/** How many elements a composite has. 0 for a runtime array, or one whose length is no one-word OpConstant. */
export function elementCountOf(module: Module, type: Id): number {
  const definition = module.definition(type);
  switch (definition?.opcode) {
    case Op.TypeVector:
    case Op.TypeMatrix:
      return definition.operands[1];
    case Op.TypeStruct:
      return definition.operands.length;
    case Op.TypeArray: {
      const length = module.definition(definition.operands[1]);
      return length?.opcode === Op.Constant && length.operands.length === 1 ? length.operands[0] : 0;
    }
    default:
      return 0;
  }
}

/** The type that an index selects. Only a struct's bounds are checked, and runtime arrays count. */
export function elementTypeOf(module: Module, type: Id, index: number): Id {
  const definition = module.definition(type);
  switch (definition?.opcode) {
    case Op.TypeStruct:
      return index < definition.operands.length ? definition.operands[index] : 0;
    case Op.TypeVector:
    case Op.TypeMatrix:
    case Op.TypeArray:
    case Op.TypeRuntimeArray:
      return definition.operands[0];
    default:
      return 0;
  }
}

/** The type at the end of a path of literal indexes, each of them known to be in bounds. */
export function typeAtPath(module: Module, type: Id, path: readonly number[]): Id {
  let at = type;
  for (let step = 0; step < path.length; step++) {
    if (path[step] >= elementCountOf(module, at)) return 0;
    at = elementTypeOf(module, at, path[step]);
  }
  return at;
}

/** Whether the type, or one nested in it by value, passes `test`. Pointers are not followed. */
export function containsType(module: Module, type: Id, test: (type: Instruction) => boolean): boolean {
  const whole = module.definition(type);
  if (!whole || whole.opcode <= Op.TypeFloat) return whole !== undefined && test(whole);
  const pending = [type];
  let seen: Set<Id> | undefined;
  while (pending.length > 0) {
    const definition = module.definition(pending.pop() as Id);
    if (!definition) continue;
    if (test(definition)) return true;
    if (definition.opcode === Op.TypeStruct) {
      // Structs that share members would otherwise take exponential time.
      seen ??= new Set();
      if (seen.has(definition.id)) continue;
      seen.add(definition.id);
      for (const member of definition.operands) pending.push(member);
    } else {
      const element = elementTypeOf(module, definition.id, 0);
      if (element !== 0) pending.push(element);
    }
  }
  return false;
}

/** Whether it is decorated Block or BufferBlock. */
export function isBlockType(module: Module, type: Id): boolean {
  return hasDecoration(module, type, Decoration.Block) || hasDecoration(module, type, Decoration.BufferBlock);
}

/** Whether it holds an Offset, ArrayStride or MatrixStride, which Vulkan bars from Function and Private variables. */
export function hasExplicitLayout(module: Module, type: Id): boolean {
  return traitsOf(module, type).isLaidOut;
}

/** Whether the type is a struct with the decoration on it or on a member, or holds one by value. */
export function holdsDecoration(module: Module, type: Id, decoration: Decoration): boolean {
  return module.opcodeOf(type) >= Op.TypeArray && traitsOf(module, type).structDecorations.includes(decoration);
}

/** An 8- or 16-bit scalar type that the module may only load, store, copy and convert, or a float of another encoding. */
export function isStorageOnlyScalar(module: Module, { opcode, operands }: Instruction): boolean {
  if (opcode === Op.TypeFloat)
    return operands.length > 1 || (operands[0] === 16 && !module.declares(Capability.Float16));
  return (
    opcode === Op.TypeInt &&
    operands[0] < 32 &&
    !module.declares(operands[0] === 8 ? Capability.Int8 : Capability.Int16)
  );
}

/** Whether it holds such a scalar in a shader. A kernel's validity does not depend on it. */
export function holdsStorageOnlyType(module: Module, type: Id): boolean {
  return module.isShader && containsType(module, type, (part) => isStorageOnlyScalar(module, part));
}

/**
 * Whether values of the type may be freely made, copied, passed and merged: booleans, numbers and composites of
 * them, of known size, with no block, built-in or storage-only part. A local variable also wants `isLocalData`.
 */
export function isPlainData(module: Module, type: Id): boolean {
  const definition = module.definition(type);
  if (!definition) return false;
  if (definition.opcode <= Op.TypeFloat) return isPlainPart(module, definition);
  return traitsOf(module, type).isPlain;
}

/** Whether a Function or Private variable may hold the type, under Vulkan's rules too. */
export function isLocalData(module: Module, type: Id): boolean {
  return isPlainData(module, type) && (module.opcodeOf(type) <= Op.TypeMatrix || !hasExplicitLayout(module, type));
}

/** Plain data with at most about `limit` scalars and vectors. Types built from larger ones would grow exponentially. */
export function isSmallData(module: Module, type: Id, limit = 32): boolean {
  return isPlainData(module, type) && (module.opcodeOf(type) <= Op.TypeVector || traitsOf(module, type).size <= limit);
}

/** What takes a walk of a type to find out. */
export interface TypeTraits {
  readonly isPlain: boolean;
  readonly isLaidOut: boolean;
  readonly structDecorations: readonly Decoration[];
  /** For plain data, about how many scalars and vectors it holds. It is counted no further than `LARGE`. */
  readonly size: number;
}

const LARGE = 1024;
const LAYOUT: readonly Decoration[] = [Decoration.Offset, Decoration.ArrayStride, Decoration.MatrixStride];

function traitsOf(module: Module, type: Id): TypeTraits {
  module.typeTraits ??= new Map();
  let traits = module.typeTraits.get(type);
  if (traits === undefined) {
    traits = findTraits(module, type);
    module.typeTraits.set(type, traits);
  }
  return traits;
}

function findTraits(module: Module, type: Id): TypeTraits {
  const structDecorations: Decoration[] = [];
  let isPlain = true;
  let isLaidOut = false;
  containsType(module, type, (part) => {
    isPlain &&= isPlainPart(module, part);
    if (part.opcode < Op.TypeArray) return false;
    for (const { decoration } of decorationsOf(module, part.id)) {
      isLaidOut ||= LAYOUT.includes(decoration);
      if (part.opcode === Op.TypeStruct && !structDecorations.includes(decoration)) structDecorations.push(decoration);
    }
    return false;
  });
  return { isPlain, isLaidOut, structDecorations, size: isPlain ? sizeOf(module, type) : LARGE };
}

function sizeOf(module: Module, type: Id): number {
  let size = 0;
  const count = (id: Id, times: number): void => {
    const opcode = module.opcodeOf(id);
    if (size >= LARGE || times >= LARGE) size = LARGE;
    else if (opcode === Op.TypeArray) count(elementTypeOf(module, id, 0), times * elementCountOf(module, id));
    else if (opcode !== Op.TypeStruct) size += times * (opcode === Op.TypeMatrix ? 4 : 1);
    else {
      size++;
      for (const member of (module.definition(id) as Instruction).operands) count(member, times);
    }
  };
  count(type, 1);
  return size;
}

function isPlainPart(module: Module, part: Instruction): boolean {
  switch (part.opcode) {
    case Op.TypeBool:
    case Op.TypeVector:
    case Op.TypeMatrix:
      return true;
    case Op.TypeInt:
    case Op.TypeFloat:
      return !isStorageOnlyScalar(module, part);
    case Op.TypeArray:
      return elementCountOf(module, part.id) > 0;
    case Op.TypeStruct:
      return !isBlockType(module, part.id) && !hasDecoration(module, part.id, Decoration.BuiltIn);
    default:
      return false;
  }
}

export function findVoidType(module: Module): Id {
  return module.findGlobal(Op.TypeVoid, 0, []);
}

export function findBoolType(module: Module): Id {
  return module.findGlobal(Op.TypeBool, 0, []);
}

export function findIntType(module: Module, width: number, signed: boolean): Id {
  return module.findGlobal(Op.TypeInt, 0, [width, signed ? 1 : 0]);
}

export function findFloatType(module: Module, width: number): Id {
  return module.findGlobal(Op.TypeFloat, 0, [width]);
}

export function findVectorType(module: Module, component: Id, count: number): Id {
  return module.findGlobal(Op.TypeVector, 0, [component, count]);
}

/** The first such type: pointer types need not be unique. */
export function findPointerType(module: Module, storageClass: StorageClass, pointee: Id): Id {
  return module.findGlobal(Op.TypePointer, 0, [storageClass, pointee]);
}

export function findFunctionType(module: Module, returnType: Id, parameterTypes: readonly Id[]): Id {
  return module.findGlobal(Op.TypeFunction, 0, [returnType, ...parameterTypes]);
}

/** Whether pointers are plain addresses, with none of the limits of logical ones. */
export function hasPhysicalAddressing({ memoryModel }: Module): boolean {
  const model = memoryModel.first?.operands[0];
  return model === AddressingModel.Physical32 || model === AddressingModel.Physical64;
}

/** Whether pointers are under the limits of logical ones. A kernel's are too, unless its addressing is physical. */
export function hasLogicalPointers(module: Module): boolean {
  return module.isShader || !hasPhysicalAddressing(module);
}

/** What lets pointers of the class vary. The full capability implies the one for storage buffers. */
export function variablePointerCapability(storageClass: StorageClass | undefined): Capability {
  return storageClass === StorageClass.StorageBuffer
    ? Capability.VariablePointersStorageBuffer
    : Capability.VariablePointers;
}

/** Whether pointers of the class may vary; by default, whether any may. */
export function hasVariablePointers(module: Module, storageClass = StorageClass.StorageBuffer): boolean {
  return (
    (storageClass === StorageClass.StorageBuffer || storageClass === StorageClass.Workgroup) &&
    module.declares(variablePointerCapability(storageClass))
  );
}

/** Whether an access chain picks a column of a matrix, or a component of one. */
export function indexesIntoMatrix(module: Module, { operands }: Instruction): boolean {
  let type = pointeeOf(module, module.typeOf(operands[0]));
  for (const index of operands.slice(1)) {
    if (module.opcodeOf(type) === Op.TypeMatrix) return true;
    type = elementTypeOf(module, type, module.definition(index)?.operands[0] ?? 0);
  }
  return false;
}
