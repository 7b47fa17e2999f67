import { typeDeclaration } from '../../../spirv/build.ts';
import { hasDecoration } from '../../../spirv/decorations.ts';
import { isRealUse } from '../../../spirv/editor.ts';
import { Effect, effectsOf } from '../../../spirv/effects.ts';
import { Decoration, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { derivesPointer } from '../../../spirv/opcodes.ts';
import { isPointerType, storageClassOf } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { mapOfPairs, pairsFor, secondsOf } from '../../engine/descriptors.ts';

/**
 * Spells a storage buffer the modern way: as a Block of the StorageBuffer class, not a BufferBlock of the Uniform
 * class. Every pointer into it gets a new type.
 *
 * Meaning is preserved: Vulkan binds both forms to the same descriptor, with the same layout.
 */
export const useStorageBufferClass = defineTransformation({
  kind: 'use_storage_buffer_class',
  summary: 'Turns a Uniform BufferBlock into a StorageBuffer Block.',
  weight: 2,
  freshIds: ({ pointerTypeToFreshId }) => secondsOf(pointerTypeToFreshId),

  check({ module, facts }, { structId, pointerTypeToFreshId }) {
    if (module.minorVersion < 3) return refuse('needs-spirv-1.3');
    const decoration = module.usersOf(structId).filter(isBufferBlockMark);
    if (module.opcodeOf(structId) !== Op.TypeStruct || decoration.length !== 1) return refuse('not-a-buffer-block');
    const pointers = pointersInto(module, structId);
    if (!pointers) return refuse('pointer-escapes');
    if (pointers.some(({ id }) => facts.uniforms.all.some(({ variable }) => variable === id)))
      return refuse('has-uniform-facts');
    const twins = mapOfPairs(pointerTypeToFreshId);
    if (!module.areFresh(secondsOf(pointerTypeToFreshId))) return refuse('id-in-use');
    if (!pointers.every(({ typeId }) => twins.has(typeId))) return refuse('type-has-no-fresh-id');
    return accept({ mark: decoration[0], pointers, twins });
  },

  apply({ module, edit }, { mark, pointers, twins }) {
    edit.setOperand(mark, 1, Decoration.Block);
    for (const pointer of pointers) {
      const old = module.definition(pointer.typeId) as Instruction;
      const operands = [StorageClass.StorageBuffer, old.operands[1]];
      const twin =
        module.definition(module.findGlobal(Op.TypePointer, 0, operands)) ??
        edit.addGlobal(typeDeclaration(Op.TypePointer, twins.get(old.id) as Id, ...operands));
      if (module.globals.precedes(old, twin)) edit.move(module.globals, twin, old.next);
      edit.setType(pointer, twin.id);
      if (pointer.opcode === Op.Variable) edit.setOperand(pointer, 0, StorageClass.StorageBuffer);
    }
  },

  propose({ module, sites, enable, fresh }) {
    const structId = sites.type([Op.TypeStruct], (id) => hasDecoration(module, id, Decoration.BufferBlock));
    const pointers = structId !== 0 && pointersInto(module, structId);
    if (!pointers) return undefined;
    for (let tries = 0; tries < 3 && module.minorVersion < 3; tries++) enable('raise_version');
    return { structId, pointerTypeToFreshId: pairsFor(new Set(pointers.map(({ typeId }) => typeId)), fresh) };
  },
});

function isBufferBlockMark({ opcode, operands }: Instruction): boolean {
  return opcode === Op.Decorate && operands[1] === Decoration.BufferBlock;
}

/** The variables of the struct or of arrays of it, and all that is derived from them; undefined if any is passed on. */
function pointersInto(module: Module, struct: Id): Instruction[] | undefined {
  const holders = [struct];
  const pointers = new Set<Instruction>();
  for (const holder of holders) {
    for (const { opcode, id } of module.usersOf(holder)) {
      if (opcode === Op.TypeArray || opcode === Op.TypeRuntimeArray) holders.push(id);
      else if (opcode === Op.TypeStruct) return undefined;
      else if (opcode === Op.TypePointer) {
        for (const value of module.withType(id).toSorted((a, b) => a.id - b.id)) {
          if (storageClassOf(module, id) !== StorageClass.Uniform || value.opcode === Op.FunctionParameter)
            return undefined;
          if (value.opcode === Op.Variable) pointers.add(value);
        }
      }
    }
  }
  for (const { id } of pointers) {
    for (const user of module.usersOf(id)) {
      if (derivesPointer(user.opcode)) pointers.add(user);
      else if (user.block && isRealUse(user) && !onlyAccesses(module, user, id)) return undefined;
    }
  }
  return [...pointers];
}

function onlyAccesses(module: Module, user: Instruction, pointer: Id): boolean {
  if (user.opcode === Op.Store) return user.operands[1] !== pointer;
  const isPassedOn =
    user.opcode === Op.FunctionCall || user.opcode === Op.ReturnValue || isPointerType(module, user.typeId);
  return !isPassedOn && user.opcode !== Op.CompositeConstruct && effectsOf(module, user) !== Effect.Unknown;
}
