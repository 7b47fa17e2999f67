import type { TransformationSplitMemoryAccess as Message } from '../../../proto/messages.generated.ts';
import { statement, value } from '../../../spirv/build.ts';
import { isVolatilePointer } from '../../../spirv/effects.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { drawOrMake } from '../../shared/pointers/pointer-sites.ts';
import { holdsSlots, type Pointer, pointerOf } from '../../shared/pointers/pointers.ts';
import { mayShareOutputs } from '../../shared/values/operand-roles.ts';
import { hasOnlyRelaxedPrecision } from '../../shared/values/value-decorations.ts';
import { findIndex, supplyIndex } from './chains.ts';
import { elementTypesOf, findPointerTypes, hasFreshIds } from './elements.ts';
import { hasBindingOperands } from './memory-operands.ts';

const ACCESSES: readonly Op[] = [Op.Load, Op.Store, Op.CopyMemory];

/**
 * Replaces a load, store or copy of a composite by one for each element. The same
 * bytes move, and an access that is neither atomic nor volatile promises no more.
 */
export const splitMemoryAccess = defineTransformation({
  kind: 'split_memory_access',
  summary: 'Replaces an access to a composite by one for each element.',
  weight: 5,
  freshIds: ({ freshIds }) => freshIds,

  check(context, { access: descriptor, freshIds }) {
    const { module } = context;
    const access = locate(module, descriptor);
    const parts = access && partsOf(module, access);
    if (!access || !parts) return refuse('access-cannot-be-split');
    const { pointers, elements } = parts;
    const pointerTypes = pointers.map(({ storageClass }) => findPointerTypes(module, storageClass, elements) ?? []);
    if (pointerTypes.some(({ length }) => length === 0)) return refuse('no-pointer-type');
    const indexes = elements.map((_, at) => findIndex(context, at));
    if (indexes.includes(0)) return refuse('no-index-constant');
    if (!hasFreshIds(module, freshIds, 2 * elements.length)) return refuse('id-in-use');
    return accept({ access, elements, pointerTypes, indexes });
  },

  apply({ edit }, { access, elements, pointerTypes, indexes }, { freshIds, lastElementFirst }) {
    const { opcode, operands } = access;
    const emit = (instruction: Instruction): Id => edit.insertBefore(access, instruction).id;
    for (let step = 0; step < elements.length; step++) {
      const at = lastElementFirst ? elements.length - 1 - step : step;
      const chain = (slot: number): Id =>
        emit(value(Op.AccessChain, pointerTypes[slot][at], freshIds[2 * at + slot], operands[slot], indexes[at]));
      const part = freshIds[2 * at + 1];
      if (opcode === Op.Load) emit(value(Op.Load, elements[at], part, chain(0)));
      else if (opcode === Op.CopyMemory) emit(statement(Op.CopyMemory, chain(0), chain(1)));
      else emit(statement(Op.Store, chain(0), emit(value(Op.CompositeExtract, elements[at], part, operands[1], at))));
    }
    if (opcode !== Op.Load) edit.remove(access);
    else
      edit.rewrite(
        access,
        Op.CompositeConstruct,
        elements.map((_, at) => freshIds[2 * at + 1]),
      );
  },

  propose(proposer) {
    const access = drawOrMake(proposer, ACCESSES, (at) => partsOf(proposer.module, at), ['widen_memory_access']);
    return access && splitAccessMessage(proposer, access);
  },
});

/** Takes the steps that splitting this access needs. */
export function splitAccessMessage(proposer: Proposer, access: Instruction): Message | undefined {
  const parts = partsOf(proposer.module, access);
  if (!parts) return undefined;
  for (const [at, element] of parts.elements.entries()) {
    supplyIndex(proposer, at);
    for (const { storageClass } of parts.pointers) proposer.supply.pointerType(storageClass, element);
  }
  return {
    access: descriptorOf(access),
    freshIds: times(2 * parts.elements.length, proposer.fresh),
    lastElementFirst: proposer.choose.chance(0.3),
  };
}

function partsOf(module: Module, access: Instruction): { pointers: Pointer[]; elements: Id[] } | undefined {
  const { opcode, operands, id } = access;
  const first = ACCESSES.includes(opcode) ? pointerOf(module, operands[0]) : undefined;
  const elements = first && elementTypesOf(module, first.pointee);
  if (!first || !elements || hasBindingOperands(access) || !hasOnlyRelaxedPrecision(module, id)) return undefined;
  if (opcode === Op.Store && module.typeOf(operands[1]) !== first.pointee) return undefined;
  const second = opcode === Op.CopyMemory ? pointerOf(module, operands[1]) : first;
  if (!second || !isDivisible(module, first) || !isDivisible(module, second)) return undefined;
  return { pointers: opcode === Op.CopyMemory ? [first, second] : [first], elements };
}

function isDivisible(module: Module, { id, root, storageClass }: Pointer): boolean {
  // A mesh shader writes each primitive's indices at once.
  const isMeshOutput = storageClass === StorageClass.Output && mayShareOutputs(module);
  const isUndecorated = root.id === id || hasOnlyRelaxedPrecision(module, id);
  return isUndecorated && !isMeshOutput && !holdsSlots(module, root) && !isVolatilePointer(module, id);
}
