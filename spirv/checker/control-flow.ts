// The order of a function's blocks, and the rules of structured control flow, in time that follows the edges.
import type { Block } from '../block.ts';
import type { DominatorTree } from '../dominators.ts';
import { Capability, Op } from '../enums.generated.ts';
import type { SpirvFunction } from '../function.ts';
import type { Id } from '../instruction.ts';
import { isMerge } from '../opcodes.ts';
import type { Complaint } from './rule.ts';

/** The innermost construct around a block. Each case of a switch is one, and a header is outside its own. */
interface Region {
  readonly header: Block | undefined;
  readonly loop: Block | undefined;
  /** The innermost switch, unless a loop lies between. */
  readonly switchHeader: Block | undefined;
  /** Set for a case. */
  readonly caseTarget: Block | undefined;
  readonly isContinue: boolean;
}

const OUTERMOST: Region = {
  header: undefined,
  loop: undefined,
  switchHeader: undefined,
  caseTarget: undefined,
  isContinue: false,
};

export function checkControlFlow(fn: SpirvFunction): Complaint {
  const { blocks, module, dominators } = fn;
  const isMergeBlock = new Array<boolean>(blocks.length);
  for (const block of blocks) {
    const dominator = dominators.parentOf(block);
    if (dominator && dominator.index > block.index)
      return `block %${block.id} comes before its dominator %${dominator.id}`;
    const { mergeBlock } = block;
    if (mergeBlock?.fn !== fn) continue;
    if (isMergeBlock[mergeBlock.index]) return `block %${mergeBlock.id} is the merge block of two headers`;
    isMergeBlock[mergeBlock.index] = true;
  }
  return module.declares(Capability.Shader) ? new StructureCheck(fn).run() : undefined;
}

class StructureCheck {
  private readonly tree: DominatorTree;
  // By block index: the region that a block is in, the one that its branches leave from, a loop header's back-edge
  // block, and the case that a case falls into.
  private readonly around: Region[];
  private readonly inside: Region[];
  private readonly latches: (Block | undefined)[];
  private readonly fallThroughs: (Block | undefined)[];

  constructor(private readonly fn: SpirvFunction) {
    this.tree = fn.structuralDominators;
    this.around = new Array(fn.blocks.length);
    this.inside = new Array(fn.blocks.length);
    this.latches = new Array(fn.blocks.length);
    this.fallThroughs = new Array(fn.blocks.length);
  }

  run(): Complaint {
    const { order } = this.tree;
    for (const block of order) {
      const region = this.regionOf(block);
      this.around[block.index] = region;
      this.inside[block.index] = block.mergeBlock ? regionOpenedBy(block, region) : region;
    }
    let complaint: Complaint;
    for (const block of order) {
      const { successors } = block;
      if (successors.length > 1 || block.mergeBlock || block.terminator.opcode === Op.Switch)
        complaint ??= this.checkHeader(block);
      for (let at = 0; at < successors.length; at++) complaint ??= this.checkEdge(block, successors[at]);
    }
    for (const block of order) {
      if (block.continueTarget) complaint ??= this.checkBackEdge(block);
      else if (block.mergeBlock && block.terminator.opcode === Op.Switch) complaint ??= this.checkCases(block);
    }
    return complaint;
  }

  private regionOf(block: Block): Region {
    const parent = this.tree.parentOf(block);
    if (!parent) return OUTERMOST;
    if (block === parent.mergeBlock) return this.around[parent.index];
    const region = this.inside[parent.index];
    const { header, loop, switchHeader, caseTarget, isContinue } = region;
    if (block === parent.continueTarget) return { header, loop, switchHeader, caseTarget, isContinue: true };
    if (parent.terminator.opcode === Op.Switch) return { header, loop, switchHeader, caseTarget: block, isContinue };
    return region;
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
    if (this.tree.leadsBack(from, to)) {
      if (!to.isLoopHeader) return `block %${from.id} branches back to %${to.id}, which is no loop header`;
      if (this.latches[to.index]) return `the loop %${to.id} has several back edges`;
      this.latches[to.index] = from;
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
      if ((this.fallThroughs[caseTarget.index] ?? to) !== to) return `the case %${caseTarget.id} falls into two cases`;
      this.fallThroughs[caseTarget.index] = to;
      return undefined;
    }
    return `the branch from %${from.id} to %${to.id} enters or leaves a construct in an unstructured way`;
  }

  private checkBackEdge(header: Block): Complaint {
    const latch = this.latches[header.index];
    const continueTarget = header.continueTarget as Block;
    if (!latch) return `the loop %${header.id} has no back edge`;
    if (latch === continueTarget) return undefined;
    const beforeLatch = new Set([continueTarget]);
    for (const { successors, structuralSuccessors } of beforeLatch) {
      if (successors.length === 0)
        return `not every path from the continue target %${continueTarget.id} reaches the back edge`;
      for (const next of structuralSuccessors) if (next !== latch) beforeLatch.add(next);
    }
    return undefined;
  }

  private checkCases(header: Block): Complaint {
    let fallThroughs: Map<Id, Id> | undefined;
    for (const target of header.successors) {
      const next = this.fallThroughs[target.index];
      if (target === header.mergeBlock || !next) continue;
      fallThroughs ??= new Map();
      fallThroughs.set(target.id, next.id);
    }
    if (!fallThroughs) return undefined;
    const { operands, idSlots } = header.terminator;
    const targets = idSlots.slice(2).map((slot) => operands[slot]);
    return checkCaseOrder(operands[1], targets, fallThroughs);
  }
}

/** A case may fall only into the next one in the list. A default that no literal names may stand between the two. */
export function checkCaseOrder(fallback: Id, targets: readonly Id[], fallThroughs: ReadonlyMap<Id, Id>): Complaint {
  if (new Set(fallThroughs.values()).size < fallThroughs.size) return 'two cases fall into one';
  const isFallbackListed = targets.includes(fallback);
  for (let at = 0; at < targets.length; at++) {
    const target = targets[at];
    const following = at + 1 < targets.length ? targets[at + 1] : undefined;
    if (following === target) continue;
    let next = fallThroughs.get(target);
    if (next === fallback && !isFallbackListed) next = fallThroughs.get(fallback);
    if (next && next !== following) return `the case %${target} falls into %${next}, which is not the next one`;
  }
  return undefined;
}

function regionOpenedBy(header: Block, { loop, switchHeader }: Region): Region {
  const { isLoopHeader } = header;
  return {
    header,
    loop: isLoopHeader ? header : loop,
    switchHeader: isLoopHeader ? undefined : header.terminator.opcode === Op.Switch ? header : switchHeader,
    caseTarget: undefined,
    isContinue: header.continueTarget === header,
  };
}
