import type { Block } from './block.ts';
import { Op } from './enums.generated.ts';
import type { SpirvFunction } from './function.ts';

/** The inside of one construct, or of a loop's continue construct. */
interface Scope {
  readonly header: Block | undefined;
  readonly merge: Block | undefined;
  readonly loop: Block | undefined;
  readonly continueTarget: Block | undefined;
  readonly switchHeader: Block | undefined;
  readonly inContinue: boolean;
  readonly depth: number;
}

const OUTERMOST: Scope = {
  header: undefined,
  merge: undefined,
  loop: undefined,
  continueTarget: undefined,
  switchHeader: undefined,
  inContinue: false,
  depth: 0,
};

/**
 * How the selections and loops of one function nest. A header counts as outside the construct it opens.
 * A block that is not structurally reachable lies in none, and neither does any block of a kernel.
 */
export class Constructs {
  /** The structurally reachable blocks: each construct is contiguous, a loop's continue construct last. */
  readonly order: readonly Block[];
  private readonly scopes: Scope[];

  constructor(fn: SpirvFunction) {
    this.order = fn.structuralDominators.order;
    this.scopes = new Array<Scope>(fn.blocks.length);
    for (let at = 0; at < fn.blocks.length; at++) this.scopes[at] = OUTERMOST;
    if (!fn.module.isShader) return;
    const open: Scope[] = [];
    let scope = OUTERMOST;
    for (const block of this.order) {
      if (block === scope.merge) scope = open.pop() ?? OUTERMOST;
      if (block === scope.continueTarget) scope = asContinue(scope);
      // A loop that is its own continue target is all continue construct.
      this.scopes[block.index] = block.continueTarget === block ? asContinue(scope) : scope;
      if (!block.mergeBlock) continue;
      open.push(scope);
      scope = scopeOpenedBy(block, scope);
    }
  }

  /** The header of the innermost construct around `block`. */
  headerOf(block: Block): Block | undefined {
    return this.scopes[block.index].header;
  }

  /** The header of the innermost loop around `block`. */
  loopOf(block: Block): Block | undefined {
    return this.scopes[block.index].loop;
  }

  /** The header of the innermost switch around `block`, unless a loop lies between. */
  switchOf(block: Block): Block | undefined {
    return this.scopes[block.index].switchHeader;
  }

  /** How many constructs lie around `block`. */
  depthOf(block: Block): number {
    return this.scopes[block.index].depth;
  }

  /** Whether `block` is in the continue construct of its innermost loop, or is its own continue target. */
  isInInnermostContinue(block: Block): boolean {
    return this.scopes[block.index].inContinue;
  }

  /** Whether `block` is in a continue construct at any depth. */
  isInAnyContinue(block: Block): boolean {
    for (let at: Block | undefined = block; at; at = this.loopOf(at)) if (this.isInInnermostContinue(at)) return true;
    return false;
  }
}

function scopeOpenedBy(header: Block, outer: Scope): Scope {
  const { isLoopHeader } = header;
  const continueTarget = isLoopHeader ? header.continueTarget : outer.continueTarget;
  return {
    header,
    merge: header.mergeBlock,
    loop: isLoopHeader ? header : outer.loop,
    continueTarget,
    switchHeader: isLoopHeader ? undefined : header.terminator.opcode === Op.Switch ? header : outer.switchHeader,
    inContinue: isLoopHeader ? continueTarget === header : outer.inContinue,
    depth: outer.depth + 1,
  };
}

function asContinue({ header, merge, loop, continueTarget, switchHeader, depth }: Scope): Scope {
  return { header, merge, loop, continueTarget, switchHeader, inContinue: true, depth };
}
