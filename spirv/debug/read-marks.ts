import { InputError } from '../../files/input-error.ts';
import { DebugOp, Op } from '../enums.generated.ts';
import { type Id, type Instruction, MAX_ID_BOUND } from '../instruction.ts';
import type { Module } from '../module.ts';
import { isMerge, isTerminator } from '../opcodes.ts';
import { DebugInfo, isDebugSet, isShaderDebugSet, startsLine } from './debug-info.ts';

/** The reader's part in a module with debug information. It spends ids on lines exactly as spirv-fuzz does. */
export class MarkReader {
  /** The scope in force. */
  scope: Instruction | undefined = undefined;
  bound: number;
  private readonly info: DebugInfo;
  private readonly ids = new Set<Id>();
  private unplaced: Instruction[] = [];
  private nextLineId: Id = 0;

  /** Marks whose ids are among `ordinary` stay instructions like any other. */
  constructor(
    private readonly module: Module,
    words: Uint32Array,
    private readonly ordinary: readonly Id[],
  ) {
    this.bound = words[3];
    this.info = module.debugInfo = new DebugInfo(words.slice());
  }

  /**
   * Takes an extended instruction if it is a mark, and says whether it belongs among the next instruction's lines.
   * Other debug instructions between blocks are valid but mean nothing, and last only until the first edit.
   */
  absorb(mark: Instruction, isBetweenBlocks: boolean): 'line' | 'absorbed' | undefined {
    const { id, operands, idSlots } = mark;
    const set = this.module.extendedSetName(operands[0]);
    const number = operands[1];
    const isLine = isShaderDebugSet(set) && (number === DebugOp.Line || number === DebugOp.NoLine);
    const isScope = number === DebugOp.Scope || number === DebugOp.NoScope;
    if (!isDebugSet(set) || (!isBetweenBlocks && (!(isLine || isScope) || this.ordinary.includes(id))))
      return undefined;
    if (this.ids.has(id)) throw new InputError(`%${id} is defined twice`);
    this.ids.add(id);
    this.unplaced.push(mark);
    for (const slot of idSlots) this.info.mentioned.add(operands[slot]);
    if (isScope) this.scope = number === DebugOp.Scope ? mark : undefined;
    return isLine ? 'line' : 'absorbed';
  }

  /** Completes an instruction that has its lines and its place. */
  cover(instruction: Instruction): void {
    const { opcode, lines, fn } = instruction;
    this.placeBefore(instruction);
    if (lines) this.numberLines(instruction, lines);
    if (isMerge(opcode)) this.scope = undefined;
    if (this.scope && fn && instruction.list !== fn.footer && opcode !== Op.Function && opcode !== Op.Label) {
      instruction.scope = this.scope;
      for (const line of instruction.lines ?? []) line.scope = this.scope;
    }
    if (isTerminator(opcode)) this.scope = undefined;
  }

  /** Answers the marks that cannot be left out or renumbered, as some instruction refers to them. */
  finish(): Id[] {
    const { module, ids } = this;
    this.placeBefore(undefined);
    for (const id of ids) if (module.definition(id)) throw new InputError(`%${id} is defined twice`);
    return [...ids].filter((id) => module.usersOf(id).length > 0);
  }

  private placeBefore(before: Instruction | undefined): void {
    if (this.unplaced.length === 0) return;
    for (const mark of this.unplaced) this.info.marksAsRead.push({ mark, before });
    this.unplaced = [];
  }

  /** Each instruction under a DebugLine sets an id aside for the next one's copy of it, whether or not one follows. */
  private numberLines(instruction: Instruction, lines: readonly Instruction[]): void {
    const last = lines[lines.length - 1];
    const hasId = last.opcode !== Op.Line && last.opcode !== Op.NoLine;
    if (instruction.inheritsLines) {
      const inherited = last.copy(hasId ? this.nextLineId : 0);
      inherited.scope = this.scope;
      instruction.lines = [inherited];
    }
    for (const { id } of instruction.lines ?? []) if (id !== 0) this.info.carriers.set(id, instruction);
    if (hasId && startsLine(last)) this.nextLineId = this.bound < MAX_ID_BOUND ? this.bound++ : 0;
  }
}
