import type { Kind } from '../../proto/schema.ts';
import type { Block } from '../../spirv/block.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { componentOpcodeOf, storageClassOf, widthOf } from '../../spirv/types.ts';
import type { Context } from '../../transformations/engine/context.ts';
import { COMBINATIONS, type Guidance, isTried, type Novelty, triedSetOf } from '../guidance.ts';

/** Notes which kind touched which instruction, to tell in the end which combinations no earlier run has tried. */
export class NoveltyTracker {
  private readonly authors = new Map<Instruction, Kind>();
  private readonly kinds = new Set<Kind>();
  private current: Kind | undefined;

  constructor(
    private readonly context: Context,
    private readonly guidance: Guidance,
  ) {
    context.edit.watcher = (instruction) => this.authors.set(instruction, this.current as Kind);
  }

  beginStep(kind: Kind): void {
    this.current = kind;
    this.kinds.add(kind);
  }

  finish(): Novelty {
    const tried = triedSetOf(this.guidance);
    const found = new Map([...this.kinds].map((kind) => [kind, new Set<number>()]));
    for (const [instruction, kind] of this.authors) {
      if (!instruction.block) continue;
      const combination = combinationOf(this.context.module, instruction, instruction.block);
      if (!isTried(tried, combination)) found.get(kind)?.add(combination);
    }
    return Object.fromEntries([...found].map(([kind, combinations]) => [kind, [...combinations]]));
  }
}

/** A hash of the opcode, the sort of its type, and the construct that it stands in. */
function combinationOf(module: Module, { opcode, typeId, operands }: Instruction, block: Block): number {
  const { constructs } = block.fn;
  const header = constructs.headerOf(block);
  const traits = [
    opcode,
    opcode === Op.ExtInst ? operands[1] : 0,
    module.opcodeOf(typeId),
    storageClassOf(module, typeId) ?? componentOpcodeOf(module, typeId),
    widthOf(module, typeId),
    header ? (header.isLoopHeader ? Op.LoopMerge : header.terminator.opcode) : 0,
    Number(constructs.isInInnermostContinue(block)) + 2 * Number(block.isLoopHeader) + 4 * Number(block.isReachable),
  ];
  return (
    (traits.reduce((hash, trait) => Math.imul((hash ^ (hash >>> 15)) + trait, 0x85ebca6b), 0) >>> 8) % COMBINATIONS
  );
}
