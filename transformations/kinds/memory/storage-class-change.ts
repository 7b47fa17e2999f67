// Moving a variable between the Function and Private classes retypes every pointer into it.
import type { Editor } from '../../../spirv/editor.ts';
import type { StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isLocalData, pointeeOf } from '../../../spirv/types.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { hasOnlyRelaxedPrecision } from '../../shared/values/value-decorations.ts';
import { findPointerTypes } from './elements.ts';
import { derivedPointers } from './variable-uses.ts';

interface Retyping {
  /** The variable comes first. */
  readonly pointers: readonly Instruction[];
  readonly types: readonly Id[];
}

/** The variable and the pointers into it, unless something depends on their storage class. */
export function movablePointers(module: Module, declaration: Instruction): Instruction[] | undefined {
  const { id, typeId } = declaration;
  const isPlain =
    module.isShader && isLocalData(module, pointeeOf(module, typeId)) && hasOnlyRelaxedPrecision(module, id);
  const derived = isPlain ? derivedPointers(module, id) : undefined;
  return derived && [declaration, ...derived];
}

export function checkRetyping(module: Module, declaration: Instruction, storageClass: StorageClass): Verdict<Retyping> {
  const pointers = movablePointers(module, declaration);
  if (!pointers) return refuse('variable-cannot-move');
  const types = findPointerTypes(
    module,
    storageClass,
    pointers.map(({ typeId }) => pointeeOf(module, typeId)),
  );
  return types ? accept({ pointers, types }) : refuse('no-pointer-type');
}

export function retype(edit: Editor, { pointers, types }: Retyping): void {
  for (const [at, pointer] of pointers.entries()) edit.setType(pointer, types[at]);
}

export function supplyRetyping(
  { module, supply }: Proposer,
  declaration: Instruction,
  storageClass: StorageClass,
): void {
  for (const { typeId } of movablePointers(module, declaration) ?? [])
    supply.pointerType(storageClass, pointeeOf(module, typeId));
}
