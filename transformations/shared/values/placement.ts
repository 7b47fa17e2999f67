// The conditions that every step which adds one instruction shares.

import type { InstructionDescriptor } from '../../../proto/messages.generated.ts';
import { canInsertBefore } from '../../../spirv/availability.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { holdsStorageOnlyType, isPlainData } from '../../../spirv/types.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import { locate, type Placed } from '../../engine/descriptors.ts';
import { isValueBefore } from './usable-values.ts';

interface Insertion {
  readonly anchor: Placed;
  readonly instruction: Instruction;
}

/** Finds the instruction that a new one, with these operands, is to go before. */
export function checkPlacement(
  module: Module,
  before: InstructionDescriptor,
  freshId: Id,
  operands: readonly Id[],
): Verdict<Placed> {
  if (!module.isFresh(freshId)) return refuse('id-in-use');
  const anchor = locate(module, before);
  if (!anchor) return refuse('no-such-instruction');
  if (!canInsertBefore(anchor)) return refuse('cannot-insert-here');
  for (const id of operands) {
    if (!isValueBefore(module, id, anchor)) return refuse('operand-not-available');
    if (module.opcodeOf(id) === Op.SampledImage && module.definition(id)?.block !== anchor.block)
      return refuse('parts-sampled-image-from-use');
  }
  return accept(anchor);
}

/** Accepts a new instruction, as far as its result type allows. */
export function acceptInsertion(module: Module, anchor: Placed, instruction: Instruction): Verdict<Insertion> {
  const isPlain = isPlainData(module, instruction.typeId);
  if (!isPlain && holdsStorageOnlyType(module, instruction.typeId)) return refuse('storage-only-type');
  return accept({ anchor, instruction }, !isPlain && 'not-plain-data');
}
