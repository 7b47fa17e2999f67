// Copies of blocks within one function.

import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Context } from '../../engine/context.ts';

/** The instructions of the blocks that have a result. */
export function definitionsIn(blocks: Iterable<Block>): Instruction[] {
  const found: Instruction[] = [];
  for (const { body } of blocks) for (let at = body.first; at; at = at.next) if (at.id !== 0) found.push(at);
  return found;
}

export function idsOf(items: Iterable<{ readonly id: Id }>): Id[] {
  const ids: Id[] = [];
  for (const { id } of items) ids.push(id);
  return ids;
}

/** The labels and results of the blocks, in order. */
export function idsDefinedIn(blocks: readonly Block[]): Id[] {
  const ids: Id[] = [];
  for (const { id, body } of blocks) {
    ids.push(id);
    for (let at = body.first; at; at = at.next) if (at.id !== 0) ids.push(at.id);
  }
  return ids;
}

export function sizeOfBlocks(blocks: Iterable<Block>): number {
  let size = 0;
  for (const { body } of blocks) size += body.size + 1;
  return size;
}

/** Puts a copy of an instruction, with its decorations, before `anchor` or else last in `block`. */
export function copyInstruction(
  { edit }: Context,
  original: Instruction,
  rename: (id: Id) => Id,
  block: Block,
  anchor?: Instruction,
): void {
  const copy = edit.insert(block.body, original.copy(original.id && rename(original.id), rename), anchor);
  if (copy.id !== 0) edit.copyDecorations(original.id, copy.id);
}

/** Lays out copies of the blocks from position `index` on. They keep decorations, and are dead if the original is. */
export function copyBlocks(context: Context, blocks: readonly Block[], index: number, rename: (id: Id) => Id): Block[] {
  const { edit, facts } = context;
  return blocks.map((block, at) => {
    const copy = edit.insertBlock(block.fn, index + at, rename(block.id));
    for (let original = block.body.first; original; original = original.next) {
      copyInstruction(context, original, rename, copy);
    }
    if (facts.isDead(block)) facts.markDead(copy);
    return copy;
  });
}

/** The results that a copy of the block defines anew, where the values of its OpPhis are known. */
export function idsBelowPhis(block: Block): Id[] {
  return idsOf(definitionsIn([block]).filter(({ opcode }) => opcode !== Op.Phi));
}
