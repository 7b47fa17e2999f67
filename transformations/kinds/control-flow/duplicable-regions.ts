// The regions that spirv-fuzz duplicates, which it defines by dominance and post-dominance.

import type { Block } from '../../../spirv/block.ts';
import { Capability, Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import { definitionsIn } from '../../shared/graph/block-copies.ts';
import { Passage, passageOf, passesFreely } from '../../shared/graph/phi-passage.ts';
import { hasOperationDecoration } from '../../shared/values/value-decorations.ts';

export interface Duplicable {
  readonly entry: Block;
  readonly exit: Block;
  /** In layout order. */
  readonly blocks: ReadonlySet<Block>;
  /** The definitions that get an OpPhi after the region. */
  readonly merged: ReadonlySet<Instruction>;
}

const MOVABLE_ENDINGS: readonly Op[] = [
  Op.Branch,
  Op.BranchConditional,
  Op.Return,
  Op.ReturnValue,
  Op.Unreachable,
  Op.Kill,
];

/** The region, or the reason to refuse it. With `onlyUsed`, values that nothing uses later get no OpPhi. */
export function checkDuplicable(module: Module, entryId: Id, exitId: Id, onlyUsed: boolean): Verdict<Duplicable> {
  const entry = module.block(entryId);
  const exit = module.block(exitId);
  if (!entry || !exit || entry.predecessors.length !== 1 || !entry.dominates(exit)) return refuse('not-a-region');
  if (exit.merge || !MOVABLE_ENDINGS.includes(exit.terminator.opcode)) return refuse('exit-cannot-end-so');
  const { postDominators, blocks: all } = entry.fn;
  const blocks = new Set(all.filter((block) => entry.dominates(block) && postDominators.dominates(exit, block)));
  if (!blocks.has(entry) || ![...blocks].every((block) => isSelfContained(block, blocks, entry, exit)))
    return refuse('not-a-region');

  const merged = new Set<Instruction>();
  for (const definition of definitionsIn(blocks)) {
    if (!definition.block?.dominates(exit)) continue;
    const outside = module
      .usersOf(definition.id)
      .filter((user) => user === exit.terminator || (user.block && !blocks.has(user.block)));
    if (onlyUsed ? outside.length === 0 : !getsPhi(module, definition)) {
      if (outside.length > 0) return refuse('value-cannot-pass-a-phi');
      continue;
    }
    const isBarred = passageOf(module, definition) === Passage.Barred || hasOperationDecoration(module, definition.id);
    if (onlyUsed ? !passesFreely(module, definition) : isBarred) return refuse('value-cannot-pass-a-phi');
    // Only an unreachable block can come so early.
    if (outside.some(({ opcode, block }) => opcode !== Op.Phi && (block as Block).index < exit.index))
      return refuse('use-before-definition');
    merged.add(definition);
  }
  return accept({ entry, exit, blocks, merged });
}

function isSelfContained(block: Block, blocks: ReadonlySet<Block>, entry: Block, exit: Block): boolean {
  const { mergeBlock, continueTarget, mergeOf, continueOf, successors, first } = block;
  if ([mergeBlock, continueTarget, mergeOf, continueOf].some((other) => other && !blocks.has(other))) return false;
  if (successors.some((next) => blocks.has(next) === (block === exit))) return false;
  // The copy of an OpPhi would name a block that does not branch to it.
  return block === entry || first.opcode !== Op.Phi || block.predecessors.every((parent) => blocks.has(parent));
}

function getsPhi(module: Module, { typeId }: Instruction): boolean {
  const opcode = module.opcodeOf(typeId);
  if (opcode === Op.TypePointer) return module.declares(Capability.VariablePointers);
  return opcode !== Op.TypeVoid && opcode !== Op.TypeSampledImage;
}
