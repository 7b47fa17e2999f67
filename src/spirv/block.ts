import { Op } from './enums.generated.ts';
import type { SpirvFunction } from './function.ts';
import { type Id, type Instruction, InstructionList } from './instruction.ts';
import { isBranch, isMerge } from './opcodes.ts';

const NO_BLOCKS: readonly Block[] = [];

/** A label and the instructions up to its terminator. */
export class Block {
  /** Not linked into `body`. */
  readonly label: Instruction;
  readonly body: InstructionList;
  fn: SpirvFunction;
  /** The position in `fn.blocks`. */
  index = 0;
  private knownSuccessors: readonly Block[] | undefined = undefined;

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
    const merge = this.merge;
    return merge && this.fn.module.block(merge.operands[0]);
  }

  get continueTarget(): Block | undefined {
    const merge = this.merge;
    return merge?.opcode === Op.LoopMerge ? this.fn.module.block(merge.operands[1]) : undefined;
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
    this.knownSuccessors ??= this.findSuccessors();
    return this.knownSuccessors;
  }

  /** A snapshot of the distinct blocks that branch here, unreachable ones included, in layout order. */
  get predecessors(): Block[] {
    const found: Block[] = [];
    for (const { opcode, block } of this.fn.module.usersOf(this.id)) {
      if (block && isBranch(opcode)) found.push(block);
    }
    return found.length > 1 ? found.sort((a, b) => a.index - b.index) : found;
  }

  /** Plain dominance: false if either block is unreachable, true for a reachable block and itself. */
  dominates(other: Block): boolean {
    return this.fn === other.fn && this.fn.dominators.dominates(this, other);
  }

  /** For the editor only: the terminator or one of its targets changed. */
  forgetSuccessors(): void {
    this.knownSuccessors = undefined;
  }

  private findSuccessors(): readonly Block[] {
    const terminator = this.body.last;
    if (!terminator || !isBranch(terminator.opcode)) return NO_BLOCKS;
    const { operands, idSlots } = terminator;
    const targets: Block[] = [];
    for (let slot = terminator.opcode === Op.Branch ? 0 : 1; slot < idSlots.length; slot++) {
      const target = this.fn.module.block(operands[idSlots[slot]]);
      if (target?.fn === this.fn && !targets.includes(target)) targets.push(target);
    }
    return targets;
  }
}
