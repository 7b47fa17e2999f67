import type { Block } from '../spirv/block.ts';
import { effectsOfCalling, isDebugInstruction } from '../spirv/effects.ts';
import type { Instruction } from '../spirv/instruction.ts';
import type { Module } from '../spirv/module.ts';
import { isDirectDecoration } from '../spirv/opcodes.ts';

const labels = (blocks: readonly (Block | undefined)[]) => blocks.map((block) => block?.id ?? 0).join();
const text = ({ opcode, typeId, id, operands }: Instruction) => `${opcode} ${typeId} ${id} ${operands}`;

/** Every look-up and analysis of a module as text, to compare the kept ones with those of the module read afresh. */
export function describeAnalyses(module: Module): string[] {
  const lines: string[] = [];
  const counts = new Map<number, number>();
  const all: Instruction[] = [];
  module.forEachInstruction((at) => all.push(at));
  // The writer moves global debug instructions behind the other globals.
  const rank = (at: Instruction): number => Number(!at.fn && isDebugInstruction(module, at));
  for (const at of all.sort((a, b) => rank(a) - rank(b))) {
    counts.set(at.opcode, (counts.get(at.opcode) ?? 0) + 1);
    const isIndexed =
      module.withOpcode(at.opcode)[at.opcodeSlot] === at &&
      (!at.typeId || module.withType(at.typeId)[at.typeSlot] === at);
    if (!isIndexed || (at.next && !at.list?.precedes(at, at.next))) lines.push(`misplaced ${text(at)}`);
    // The writer drops repeated decorations, so they are compared as sets, below.
    if (isDirectDecoration(at.opcode)) continue;
    lines.push(`${text(at)} ids ${at.idSlots} in ${at.block?.id} of ${at.fn?.id}`);
    if (at.id === 0) continue;
    const users = [...new Set(module.usersOf(at.id).map(text))].sort();
    const first = at.block ? 0 : module.findGlobal(at.opcode, at.typeId, at.operands);
    lines.push(
      `${module.definition(at.id) === at} ${at.id < module.bound} first ${first} typed ${module.withType(at.id).length} users ${users}`,
    );
  }
  for (const [opcode, count] of counts)
    if (module.withOpcode(opcode).length !== count) lines.push(`stale opcode ${opcode}`);
  if (module.size !== [...counts.values()].reduce((sum, count) => sum + count, 0)) lines.push('wrong size');
  lines.push(`effects ${module.functions.map(effectsOfCalling)}`);
  for (const { blocks, dominators, postDominators, structuralDominators, constructs } of module.functions) {
    for (const block of blocks) {
      const parents = [dominators, postDominators, structuralDominators].map((tree) => tree.parentOf(block));
      const nesting = [constructs.headerOf(block), constructs.loopOf(block), constructs.switchOf(block)];
      const graph = [block.successors, block.predecessors, parents, nesting].map(labels).join(' | ');
      const neighbours = [...block.successors, blocks[0], blocks[blocks.length - 1]];
      const dominance = neighbours.map((other) => [block.dominates(other), other.dominates(block)]);
      lines.push(
        `block ${block.id} at ${block.index}: ${graph} ${dominance} ${constructs.isInInnermostContinue(block)}`,
      );
    }
  }
  return lines;
}
