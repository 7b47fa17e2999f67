// Whether a callee could tell an argument's memory from a copy of it.

import { callTreeOf } from '../../spirv/call-graph.ts';
import { hasDecoration } from '../../spirv/decorations.ts';
import { isDebugInstruction, rootOfPointer } from '../../spirv/effects.ts';
import { Decoration, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { integerValueOf } from '../../spirv/literals.ts';
import type { Module } from '../../spirv/module.ts';
import { derivesPointer } from '../../spirv/opcodes.ts';
import { storageClassOf } from '../../spirv/types.ts';
import type { Context } from '../context.ts';
import { isMemoryObject } from '../memory/pointers.ts';
import { useOfPointer } from './pointer-use.ts';

/** Memory that several classes of pointer may lead to. */
const BUFFERS: readonly (StorageClass | undefined)[] = [
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
];

interface Place {
  readonly root: Instruction;
  /** The indexes that lead from the root; undefined for one that is no constant. */
  readonly path: readonly (bigint | undefined)[];
}

function placeOf(module: Module, pointer: Id): Place {
  const root = rootOfPointer(module, pointer) as Instruction;
  const path: (bigint | undefined)[] = [];
  for (let at = module.definition(pointer); at && at !== root; at = module.definition(at.operands[0]))
    path.unshift(...at.operands.slice(1).map((index) => integerValueOf(module, index)));
  return { root, path };
}

function mayOverlap(module: Module, a: Place, b: Place): boolean {
  if (a.root === b.root)
    return a.path.every((index, at) => index === undefined || b.path[at] === undefined || index === b.path[at]);
  const roots = [a.root, b.root];
  const [first, second] = roots.map(({ typeId }) => storageClassOf(module, typeId));
  const isSameMemory = first === second || (BUFFERS.includes(first) && BUFFERS.includes(second));
  if (roots.every(({ opcode }) => opcode === Op.Variable))
    return isSameMemory && roots.every(({ id }) => hasDecoration(module, id, Decoration.Aliased));
  // A function's parameters were bound before its own variables came to be.
  if (roots.every(isMemoryObject) && roots.some(({ block }) => block)) return false;
  return isSameMemory || [first, second].some((at) => at === undefined || at === StorageClass.Generic);
}

function isAnyPointer({ opcode }: Instruction): boolean {
  return opcode === Op.TypePointer || opcode === Op.TypeUntypedPointerKHR;
}

/**
 * Whether the memory behind one pointer, which the call passes at `slots` of its operands, may be reached in some
 * other way during the call while either side writes.
 */
export function mayBeAliased(context: Context, call: Instruction, slots: readonly number[], writes: boolean): boolean {
  const { module, validation } = context;
  const place = placeOf(module, call.operands[slots[0]]);
  const callee = module.function(call.operands[0]) as SpirvFunction;
  // Before legalization, the class of a parameter says nothing about its argument's.
  const isUnknown = (other: Place): boolean =>
    validation.beforeHlslLegalization === true &&
    other.root !== place.root &&
    [place, other].every(({ root }) => root.opcode !== Op.Variable || !root.block) &&
    [place, other].some(({ root }) => root.opcode !== Op.Variable);
  const overlaps = (pointer: Id): boolean => {
    const other = placeOf(module, pointer);
    return isUnknown(other) || mayOverlap(module, place, other);
  };
  const isPointer = (id: Id): boolean => {
    const type = module.definition(module.typeOf(id));
    return type !== undefined && isAnyPointer(type) && !module.function(id);
  };

  for (const [at, parameter] of callee.parameters.entries()) {
    const argument = call.operands[at + 1];
    if (slots.includes(at + 1) || !isPointer(argument) || !overlaps(argument)) continue;
    const use = useOfPointer(module, parameter.id);
    if (use.escapes || use.writes || (writes && use.reads)) return true;
  }
  for (const fn of callTreeOf(callee)) {
    if (fn.blocks.length === 0) return true;
    for (const user of fn.instructions()) {
      const { opcode, operands, idSlots } = user;
      if (derivesPointer(opcode) || isDebugInstruction(module, user)) continue;
      for (const slot of idSlots) {
        if (!isPointer(operands[slot])) continue;
        const root = rootOfPointer(module, operands[slot]) as Instruction;
        // Parameters are judged where their arguments are passed.
        if (root.fn && isMemoryObject(root)) continue;
        const onlyReads = opcode === Op.Load || (opcode === Op.CopyMemory && slot === 1);
        if ((writes || !onlyReads) && overlaps(operands[slot])) return true;
      }
    }
  }
  return false;
}
