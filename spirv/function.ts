import type { Block } from './block.ts';
import { Constructs } from './constructs.ts';
import { type DominatorTree, dominatorsOf, postDominatorsOf, structuralDominatorsOf } from './dominators.ts';
import { Op } from './enums.generated.ts';
import { type Id, type Instruction, InstructionList } from './instruction.ts';
import type { Module } from './module.ts';

/** A function. Its control-flow analyses are built on first use and dropped when its graph changes. */
export class SpirvFunction {
  readonly module: Module;
  /** OpFunction, then the parameters. */
  readonly header: InstructionList = new InstructionList(this);
  /** In layout order; empty for a declaration. Only the editor changes it. */
  readonly blocks: Block[] = [];
  /** OpFunctionEnd, then any non-semantic instructions that stand before the next function. */
  readonly footer: InstructionList = new InstructionList(this);
  /** Grows with every edit inside the function, and with every undo, so that summaries can be cached. */
  revision = 0;
  /** What `effects.ts` has found of its call tree. While it is set, so is that of each callee. */
  treeEffects: number | undefined = undefined;

  private plainTree: DominatorTree | undefined = undefined;
  private structuralTree: DominatorTree | undefined = undefined;
  private postTree: DominatorTree | undefined = undefined;
  private nesting: Constructs | undefined = undefined;

  constructor(module: Module) {
    this.module = module;
  }

  /** The OpFunction instruction. */
  get definition(): Instruction {
    return this.header.first as Instruction;
  }

  get id(): Id {
    return this.definition.id;
  }

  get returnType(): Id {
    return this.definition.typeId;
  }

  /** The id of its OpTypeFunction. */
  get functionType(): Id {
    return this.definition.operands[1];
  }

  /** Only for a function that has blocks. */
  get entry(): Block {
    return this.blocks[0];
  }

  get parameters(): Instruction[] {
    const parameters: Instruction[] = [];
    for (let at = this.header.first; at; at = at.next) if (at.opcode === Op.FunctionParameter) parameters.push(at);
    return parameters;
  }

  /** The OpFunctionCall instructions that call it, in creation order. */
  get calls(): Instruction[] {
    return this.module
      .usersOf(this.id)
      .filter(({ opcode, operands }) => opcode === Op.FunctionCall && operands[0] === this.id);
  }

  get isEntryPoint(): boolean {
    return this.module.usersOf(this.id).some(({ opcode }) => opcode === Op.EntryPoint);
  }

  /** Dominance over branches alone, which decides where an id is available and the order of blocks. */
  get dominators(): DominatorTree {
    this.plainTree ??= dominatorsOf(this);
    return this.plainTree;
  }

  /** Dominance over branches, merge edges and continue edges, which decides what a construct holds. */
  get structuralDominators(): DominatorTree {
    this.structuralTree ??= structuralDominatorsOf(this);
    return this.structuralTree;
  }

  /** Post-dominance over branches alone. It holds the blocks from which some exit can be reached. */
  get postDominators(): DominatorTree {
    this.postTree ??= postDominatorsOf(this);
    return this.postTree;
  }

  get constructs(): Constructs {
    this.nesting ??= new Constructs(this);
    return this.nesting;
  }

  /** A snapshot of the instructions of every block, without the labels. */
  instructions(): Instruction[] {
    const all: Instruction[] = [];
    for (const block of this.blocks) for (let at = block.body.first; at; at = at.next) all.push(at);
    return all;
  }

  /** For the editor only: something in it has changed. */
  noteEdit(): void {
    this.revision++;
    if (this.treeEffects === undefined) return;
    const outdated: SpirvFunction[] = [this];
    for (const fn of outdated) {
      if (fn.treeEffects === undefined) continue;
      fn.treeEffects = undefined;
      for (const user of this.module.usersOf(fn.id)) if (user.fn) outdated.push(user.fn);
    }
  }

  /** For the editor only. */
  forgetControlFlow(): void {
    this.plainTree = this.structuralTree = this.postTree = this.nesting = undefined;
  }
}

/** Remembers a summary of each function until that is edited. */
export function perFunction<T>(summarise: (fn: SpirvFunction) => T): (fn: SpirvFunction) => T {
  const summaries = new WeakMap<SpirvFunction, { revision: number; summary: T }>();
  return (fn) => {
    let known = summaries.get(fn);
    if (known?.revision !== fn.revision) {
      known = { revision: fn.revision, summary: summarise(fn) };
      summaries.set(fn, known);
    }
    return known.summary;
  };
}
