import { Op } from './enums.generated.ts';
import type { SpirvFunction } from './function.ts';
import { type Id, type Instruction, InstructionList } from './instruction.ts';
import { isBranch, isMerge } from './opcodes.ts';

const NO_BLOCKS: readonly Block[] = [];
/** Up to this many blocks, sorting by insertion beats the built-in sort. */
const FEW = 24;

/** A label and the instructions up to its terminator. */
export class Block {
  /** Not linked into `body`. */
  readonly label: Instruction;
  readonly body: InstructionList;
  fn: SpirvFunction;
  /** The position in `fn.blocks`. */
  index = 0;
  // What its ending names, worked out on first use.
  private branchTargets: readonly Block[] | undefined = undefined;
  private allTargets: readonly Block[] | undefined = undefined;
  private namedMerge: Block | undefined = undefined;
  private namedContinue: Block | undefined = undefined;

  constructor(fn: SpirvFunction, label: Instruction) {
    this.fn = fn;
    this.label = label;
    this.body = new InstructionList(fn, this);
  }

  get id(): Id {
    return this.label.id;
  }

  /** The first instruction after the label. Like `terminator`, it is missing only in the middle of an edit. */
  get first(): Instruction {
    return this.body.first as Instruction;
  }

  get terminator(): Instruction {
    return this.body.last as Instruction;
  }

  /** The OpSelectionMerge or OpLoopMerge, if this block is a header. */
  get merge(): Instruction | undefined {
    const candidate = this.body.last?.previous;
    return candidate !== undefined && isMerge(candidate.opcode) ? candidate : undefined;
  }

  /** The last place where code can go: before the merge instruction, or else before the terminator. */
  get end(): Instruction {
    return this.merge ?? this.terminator;
  }

  get isLoopHeader(): boolean {
    return this.body.last?.previous?.opcode === Op.LoopMerge;
  }

  get mergeBlock(): Block | undefined {
    if (this.allTargets === undefined) this.readMerge();
    return this.namedMerge;
  }

  get continueTarget(): Block | undefined {
    if (this.allTargets === undefined) this.readMerge();
    return this.namedContinue;
  }

  /** The header whose merge block this is. */
  get mergeOf(): Block | undefined {
    for (const user of this.fn.module.usersOf(this.id)) {
      if (isMerge(user.opcode) && user.operands[0] === this.id) return user.block;
    }
    return undefined;
  }

  /** The loop header whose continue target this is. */
  get continueOf(): Block | undefined {
    for (const user of this.fn.module.usersOf(this.id)) {
      if (user.opcode === Op.LoopMerge && user.operands[1] === this.id) return user.block;
    }
    return undefined;
  }

  get isMergeOrContinueTarget(): boolean {
    for (const user of this.fn.module.usersOf(this.id)) if (isMerge(user.opcode)) return true;
    return false;
  }

  /** Whether a path of branches leads here from the function's entry. */
  get isReachable(): boolean {
    return this.fn.dominators.contains(this);
  }

  /** A snapshot of the block's OpPhi instructions. */
  get phis(): Instruction[] {
    const phis: Instruction[] = [];
    // Old-style debug instructions may stand among them.
    for (let at = this.body.first; at && (at.opcode === Op.Phi || at.opcode === Op.ExtInst); at = at.next) {
      if (at.opcode === Op.Phi) phis.push(at);
    }
    return phis;
  }

  /** Distinct branch targets, in order of first mention. */
  get successors(): readonly Block[] {
    return this.branchTargets ?? this.readBranch();
  }

  /** The merge block and the continue target, if it names them, and then the branch targets. */
  get structuralSuccessors(): readonly Block[] {
    return this.allTargets ?? this.readMerge();
  }

  /** A snapshot of the distinct blocks that branch here, unreachable ones included, in layout order. */
  get predecessors(): Block[] {
    let found: Block[] | undefined;
    for (const { opcode, block } of this.fn.module.usersOf(this.id)) {
      if (!block || !isBranch(opcode)) continue;
      if (!found) found = [block];
      else if (found.push(block) <= FEW) sinkLast(found);
    }
    return found && found.length > FEW ? found.sort((a, b) => a.index - b.index) : (found ?? []);
  }

  /** Plain dominance: false if either block is unreachable, true for a reachable block and itself. */
  dominates(other: Block): boolean {
    return this.fn === other.fn && this.fn.dominators.dominates(this, other);
  }

  /** For the editor only: the terminator, the merge instruction or one of their targets changed. */
  forgetSuccessors(): void {
    this.branchTargets = this.allTargets = undefined;
  }

  private readBranch(): readonly Block[] {
    const terminator = this.body.last;
    let targets: Block[] | undefined;
    if (terminator && isBranch(terminator.opcode)) {
      const { operands, idSlots } = terminator;
      for (let slot = terminator.opcode === Op.Branch ? 0 : 1; slot < idSlots.length; slot++) {
        const target = this.fn.module.block(operands[idSlots[slot]]);
        if (target?.fn !== this.fn) continue;
        if (!targets) targets = [target];
        else if (!targets.includes(target)) targets.push(target);
      }
    }
    this.branchTargets = targets ?? NO_BLOCKS;
    return this.branchTargets;
  }

  private readMerge(): readonly Block[] {
    const { merge, fn, successors } = this;
    const mergeBlock = merge && fn.module.block(merge.operands[0]);
    const continueTarget = merge?.opcode === Op.LoopMerge ? fn.module.block(merge.operands[1]) : undefined;
    this.namedMerge = mergeBlock;
    this.namedContinue = continueTarget;
    this.allTargets = successors;
    if (mergeBlock?.fn === fn) {
      const all = continueTarget?.fn === fn ? [mergeBlock, continueTarget] : [mergeBlock];
      for (const target of successors) all.push(target);
      this.allTargets = all;
    }
    return this.allTargets;
  }
}

/** Moves the last block to its place among others that are in layout order. */
function sinkLast(blocks: Block[]): void {
  const last = blocks[blocks.length - 1];
  let at = blocks.length - 1;
  for (; at > 0 && blocks[at - 1].index > last.index; at--) blocks[at] = blocks[at - 1];
  blocks[at] = last;
}
