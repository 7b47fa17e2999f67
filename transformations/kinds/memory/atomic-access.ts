// The atomic forms of `load` and `store`.

import { Capability, MemorySemantics, Op, Scope, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isWordType, widthOf } from '../../../spirv/types.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import type { Pointer } from '../../shared/pointers/pointers.ts';

interface AtomicFields {
  readonly isAtomic: boolean;
  readonly memoryScopeId: Id;
  readonly memorySemanticsId: Id;
  readonly relaxedSemantics?: boolean;
}

/** The classes that allow atomics, and the bit that names each in memory semantics. */
const SEMANTICS = new Map<StorageClass, number>([
  [StorageClass.Uniform, 0],
  [StorageClass.Function, 0],
  [StorageClass.Generic, 0],
  [StorageClass.TaskPayloadWorkgroupEXT, 0],
  [StorageClass.Workgroup, MemorySemantics.WorkgroupMemory],
  [StorageClass.StorageBuffer, MemorySemantics.UniformMemory],
  [StorageClass.PhysicalStorageBuffer, MemorySemantics.UniformMemory],
  [StorageClass.CrossWorkgroup, MemorySemantics.CrossWorkgroupMemory],
  [StorageClass.AtomicCounter, MemorySemantics.AtomicCounterMemory],
  [StorageClass.Image, MemorySemantics.ImageMemory],
]);

function isWord(module: Module, id: Id, word: number): boolean {
  const constant = module.definition(id);
  return constant?.opcode === Op.Constant && isWordType(module, constant.typeId) && constant.operands[0] === word;
}

export function atomicRefusal(
  module: Module,
  { storageClass, pointee }: Pointer,
  fields: AtomicFields,
): string | undefined {
  const named = SEMANTICS.get(storageClass);
  if (named === undefined || (storageClass === StorageClass.Function && module.isShader)) return 'class-has-no-atomics';
  const opcode = module.opcodeOf(pointee);
  const lacksWidth =
    opcode === Op.TypeInt && widthOf(module, pointee) === 64 && !module.declares(Capability.Int64Atomics);
  if ((opcode !== Op.TypeInt && opcode !== Op.TypeFloat) || lacksWidth) return 'type-has-no-atomics';
  if (!isWord(module, fields.memoryScopeId, Scope.Invocation)) return 'wrong-scope';
  const semantics = fields.relaxedSemantics ? 0 : named;
  const isBarred = semantics !== 0 && module.hasVulkanMemoryModel;
  return isBarred || !isWord(module, fields.memorySemanticsId, semantics) ? 'wrong-semantics' : undefined;
}

export function atomicHazard(module: Module, pointer: Pointer, fields: AtomicFields): string | undefined {
  if (!isWordType(module, pointer.pointee)) return 'atomic-needs-a-device-feature';
  if (!isWord(module, fields.memorySemanticsId, 0)) return 'semantics-not-in-vulkan';
  return suitsAtomics(module, pointer) ? undefined : 'atomic-on-this-memory';
}

function suitsAtomics(module: Module, { storageClass, pointee }: Pointer): boolean {
  const isWritable = storageClass === StorageClass.Workgroup || storageClass === StorageClass.StorageBuffer;
  return isWritable && module.isShader && isWordType(module, pointee);
}

/** Makes the access atomic, half of the times that it can be. */
export function drawAtomicFields({ module, supply, choose, portable }: Proposer, pointer: Pointer): AtomicFields {
  if (portable || !suitsAtomics(module, pointer) || choose.chance())
    return { isAtomic: false, memoryScopeId: 0, memorySemanticsId: 0 };
  return {
    isAtomic: true,
    memoryScopeId: supply.integer(Scope.Invocation),
    memorySemanticsId: supply.integer(0),
    relaxedSemantics: true,
  };
}
