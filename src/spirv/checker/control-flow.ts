// The order of a function's blocks, and the rules of structured control flow, in time that follows the edges.
import type { Block } from '../block.ts';
import { type DominatorTree, structuralPostDominatorsOf } from '../dominators.ts';
import { Capability, MemoryModel, Op } from '../enums.generated.ts';
import type { SpirvFunction } from '../function.ts';
import { isMerge } from '../opcodes.ts';
import type { Complaint } from './rule.ts';

/** The innermost construct around a block. Each case of a switch is one, and a header is outside its own. */
interface Region {
  readonly header?: Block;
  readonly loop?: Block;
  /** The innermost switch, unless a loop lies between. */
  readonly switchHeader?: Block;
  /** Set for a case. */
  readonly caseTarget?: Block;
  readonly isContinue?: boolean;
}

export function checkControlFlow(fn: SpirvFunction): Complaint {
  const { blocks, module } = fn;
  if (blocks.length === 0) return undefined;
  const merges = new Set<Block | undefined>();
  for (const block of blocks) {
    const dominator = fn.dominators.parentOf(block);
    if (dominator && dominator.index > block.index)
      return `block %${block.id} comes before its dominator %${dominator.id}`;
    const { mergeBlock } = block;
    if (mergeBlock && merges.has(mergeBlock)) return `block %${mergeBlock.id} is the merge block of two headers`;
    merges.add(mergeBlock);
  }
  // The GLSL450 memory model needs Shader, which another capability may imply.
  const isStructured =
    module.declares(Capability.Shader) || module.memoryModel.first?.operands[1] === MemoryModel.GLSL450;
  return isStructured ? new StructureCheck(fn).run() : undefined;
}

class StructureCheck {
  private readonly tree: DominatorTree;
  /** By block index: the region that a block is in, and the one that its branches leave from. */
  private readonly around: Region[];
  private readonly inside: Region[];
  private readonly ranks: Int32Array;
  private readonly backEdges = new Map<Block, Block>();
  private readonly fallThroughs = new Map<Block, Block>();
  private postDominators: DominatorTree | undefined;

  constructor(private readonly fn: SpirvFunction) {
    this.tree = fn.structuralDominators;
    this.around = new Array<Region>(fn.blocks.length);
    this.inside = new Array<Region>(fn.blocks.length);
    this.ranks = new Int32Array(fn.blocks.length);
  }

  run(): Complaint {
    const { order } = this.fn.constructs;
    for (const [rank, block] of order.entries()) {
      this.ranks[block.index] = rank;
      const region = this.regionOf(block);
      this.around[block.index] = region;
      this.inside[block.index] = block.merge ? regionOpenedBy(block, region) : region;
    }
    let complaint: Complaint;
    for (const block of order) {
      complaint ??= this.checkHeader(block);
      for (const target of block.successors) complaint ??= this.checkEdge(block, target);
    }
    for (const block of order) {
      if (block.isLoopHeader) complaint ??= this.checkBackEdge(block);
      else if (block.terminator.opcode === Op.Switch) complaint ??= this.checkCases(block);
    }
    return complaint;
  }

  private regionOf(block: Block): Region {
    const parent = this.tree.parentOf(block);
    if (!parent) return {};
    if (block === parent.mergeBlock) return this.around[parent.index];
    const region = this.inside[parent.index];
    if (block === parent.continueTarget) return { ...region, isContinue: true };
    return parent.terminator.opcode === Op.Switch ? { ...region, caseTarget: block } : region;
  }

  private checkHeader(block: Block): Complaint {
    const { mergeBlock, continueTarget, terminator, successors } = block;
    if (mergeBlock && this.tree.parentOf(mergeBlock) !== block) {
      return `the header %${block.id} does not dominate its merge block %${mergeBlock.id}`;
    }
    if (continueTarget && !this.tree.dominates(block, continueTarget)) {
      return `the header %${block.id} does not dominate its continue target %${continueTarget.id}`;
    }
    if (block.merge?.opcode === Op.SelectionMerge) return undefined;
    const diverges = successors.length > 1 && !successors.some((target) => this.isJoinFor(block, target));
    return terminator.opcode === Op.Switch || diverges ? `block %${block.id} needs an OpSelectionMerge` : undefined;
  }

  /** Whether a construct, or another selection that may come first, names the target. */
  private isJoinFor(block: Block, target: Block): boolean {
    return this.fn.module.usersOf(target.id).some(({ opcode, block: other }) => {
      if (!other || (opcode !== Op.BranchConditional && opcode !== Op.Switch && !isMerge(opcode))) return false;
      return other === block ? isMerge(opcode) : this.tree.contains(other) && !this.tree.dominates(block, other);
    });
  }

  private checkEdge(from: Block, to: Block): Complaint {
    const region = this.inside[from.index];
    const { header, loop, switchHeader, caseTarget } = region;
    if (this.ranks[to.index] <= this.ranks[from.index]) {
      if (!to.isLoopHeader) return `block %${from.id} branches back to %${to.id}, which is no loop header`;
      if (this.backEdges.has(to)) return `the loop %${to.id} has several back edges`;
      this.backEdges.set(to, from);
      if (header === to && region.isContinue) return undefined;
      return `the back edge from %${from.id} does not end the continue construct of the loop %${to.id}`;
    }
    const destination = this.around[to.index];
    if (from.terminator.opcode === Op.Switch) {
      if (to === from.mergeBlock || this.tree.parentOf(to) === from) return undefined;
      return `the switch %${from.id} does not dominate its case %${to.id}`;
    }
    if (destination === region || to === header?.mergeBlock || to === switchHeader?.mergeBlock) return undefined;
    if (to === loop?.mergeBlock || to === loop?.continueTarget) return undefined;
    if (caseTarget && destination.header === header && header?.successors.includes(to)) {
      if ((this.fallThroughs.get(caseTarget) ?? to) !== to) return `the case %${caseTarget.id} falls into two cases`;
      this.fallThroughs.set(caseTarget, to);
      return undefined;
    }
    return `the branch from %${from.id} to %${to.id} enters or leaves a construct in an unstructured way`;
  }

  private checkBackEdge(header: Block): Complaint {
    const latch = this.backEdges.get(header);
    const continueTarget = header.continueTarget as Block;
    if (!latch) return `the loop %${header.id} has no back edge`;
    if (latch === continueTarget) return undefined;
    this.postDominators ??= structuralPostDominatorsOf(this.fn);
    if (this.postDominators.dominates(latch, continueTarget)) return undefined;
    return `not every path from the continue target %${continueTarget.id} reaches the back edge`;
  }

  /** A case may fall only into the next one in the list. A default that no literal names may stand between the two. */
  private checkCases(header: Block): Complaint {
    const entered = new Set<Block>();
    for (const target of header.successors) {
      const next = this.fallThroughs.get(target);
      if (target === header.mergeBlock || !next) continue;
      if (entered.has(next)) return `two cases fall into the case %${next.id}`;
      entered.add(next);
    }
    if (entered.size === 0) return undefined;
    const { operands, idSlots } = header.terminator;
    const [fallback, ...cases] = idSlots.slice(1).map((slot) => this.fn.module.block(operands[slot]) as Block);
    const isFallbackListed = cases.includes(fallback);
    for (const [at, target] of cases.entries()) {
      if (target === header.mergeBlock || cases[at + 1] === target) continue;
      let next = this.fallThroughs.get(target);
      if (next === fallback && !isFallbackListed) next = this.fallThroughs.get(fallback);
      if (next && next !== cases[at + 1])
        return `the case %${target.id} falls into %${next.id}, which is not the next one`;
    }
    return undefined;
  }
}

function regionOpenedBy(header: Block, { loop, switchHeader }: Region): Region {
  if (header.isLoopHeader) return { header, loop: header, isContinue: header.continueTarget === header };
  return { header, loop, switchHeader: header.terminator.opcode === Op.Switch ? header : switchHeader };
}
