// Whether a callee could tell an argument's memory from a copy of it.

import { callTreeOf } from '../../../spirv/call-graph.ts';
import { hasDecoration } from '../../../spirv/decorations.ts';
import { isDebugInstruction, rootOfPointer } from '../../../spirv/effects.ts';
import { Decoration, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { perFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { integerValueOf } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import { derivesPointer } from '../../../spirv/opcodes.ts';
import { storageClassOf } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { isLocalVariable, isMemoryObject } from '../../shared/pointers/pointers.ts';
import { calleeOf } from './call-sites.ts';
import { useOfPointer } from './pointer-use.ts';

/** Memory that several classes of pointer may lead to. */
const BUFFERS: readonly (StorageClass | undefined)[] = [
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
];

/** The indexes that lead from a pointer's root; undefined for one that is no constant. */
function pathOf(module: Module, pointer: Id): (bigint | undefined)[] {
  const path: (bigint | undefined)[] = [];
  for (let at = module.definition(pointer); at && derivesPointer(at.opcode); at = module.definition(at.operands[0]))
    path.unshift(...at.operands.slice(1).map((index) => integerValueOf(module, index)));
  return path;
}

function mayOverlap(context: Context, a: Id, b: Id): boolean {
  const { module } = context;
  const rootOfA = rootOfPointer(module, a) as Instruction;
  const rootOfB = rootOfPointer(module, b) as Instruction;
  if (rootOfA !== rootOfB) return mayShareMemory(context, rootOfA, rootOfB);
  const other = pathOf(module, b);
  return pathOf(module, a).every((index, at) => index === undefined || other[at] === undefined || index === other[at]);
}

function mayShareMemory({ module, validation }: Context, a: Instruction, b: Instruction): boolean {
  const first = storageClassOf(module, a.typeId);
  const second = storageClassOf(module, b.typeId);
  const isSameMemory = first === second || (BUFFERS.includes(first) && BUFFERS.includes(second));
  if (a.opcode === Op.Variable && b.opcode === Op.Variable)
    return (
      isSameMemory && hasDecoration(module, a.id, Decoration.Aliased) && hasDecoration(module, b.id, Decoration.Aliased)
    );
  const hasLocal = isLocalVariable(a) || isLocalVariable(b);
  // A function's parameters were bound before its own variables came to be.
  if (hasLocal && isMemoryObject(a) && isMemoryObject(b)) return false;
  // Before legalization, the class of a parameter says nothing about its argument's.
  if (!hasLocal && validation.beforeHlslLegalization) return true;
  return isSameMemory || mayLeadAnywhere(first) || mayLeadAnywhere(second);
}

function mayLeadAnywhere(storageClass: StorageClass | undefined): boolean {
  return storageClass === undefined || storageClass === StorageClass.Generic;
}

function isPointer(module: Module, id: Id): boolean {
  const opcode = module.opcodeOf(module.typeOf(id));
  return (opcode === Op.TypePointer || opcode === Op.TypeUntypedPointerKHR) && !module.function(id);
}

/** A function's uses of pointers, except into its variables, and into parameters, which are judged at the call. */
const outerAccessesOf = perFunction(({ module, blocks }) => {
  const accesses: { pointer: Id; onlyReads: boolean }[] = [];
  for (const { body } of blocks) {
    for (let user = body.first; user; user = user.next) {
      const { opcode, operands, idSlots } = user;
      if (derivesPointer(opcode) || isDebugInstruction(module, user)) continue;
      for (const slot of idSlots) {
        const pointer = operands[slot];
        const root = isPointer(module, pointer) && rootOfPointer(module, pointer);
        if (!root || (root.fn && isMemoryObject(root))) continue;
        accesses.push({ pointer, onlyReads: opcode === Op.Load || (opcode === Op.CopyMemory && slot === 1) });
      }
    }
  }
  return accesses;
});

/**
 * Whether the memory behind one pointer, which the call passes at `slots` of its operands, may be reached in some
 * other way during the call while either side writes.
 */
export function mayBeAliased(context: Context, call: Instruction, slots: readonly number[], writes: boolean): boolean {
  const { module } = context;
  const pointer = call.operands[slots[0]];
  const callee = calleeOf(module, call);
  const isPassedTwice = callee.parameters.some(({ id }, at) => {
    const argument = call.operands[at + 1];
    if (slots.includes(at + 1) || !isPointer(module, argument) || !mayOverlap(context, pointer, argument)) return false;
    const use = useOfPointer(module, id);
    return use.escapes || use.writes || (writes && use.reads);
  });
  if (isPassedTwice) return true;
  for (const fn of callTreeOf(callee)) {
    if (fn.blocks.length === 0) return true;
    for (const access of outerAccessesOf(fn))
      if ((writes || !access.onlyReads) && mayOverlap(context, pointer, access.pointer)) return true;
  }
  return false;
}
