import { Op } from './enums.generated.ts';
import { coreGrammar, extendedGrammar, type OperandKind, type OperandSpec } from './grammar.ts';
import { IdTable } from './id-table.ts';
import type { Id } from './instruction.ts';
import { isName } from './opcodes.ts';
import { stringWordCount } from './strings.ts';

/** What the layout of an instruction's operands can depend on. A `Module` is one. */
export interface OperandContext {
  /** How many words a literal of this value's type takes; 1 if the value is unknown. */
  literalWordsOf(value: Id): number;
  /** The name that an OpExtInstImport result stands for; empty if it is none. */
  extendedSetName(set: Id): string;
}

/** Sees one operand, which takes `count` words from `start`. The halves of a pair are two operands. */
type OperandVisitor = (kind: OperandKind, start: number, count: number) => void;

/**
 * Visits the operands that follow the result type and id.
 * Returns false where the words do not fit the grammar, having visited those that do.
 */
export function walkOperands(
  opcode: Op,
  words: readonly number[],
  context: OperandContext,
  visit: OperandVisitor,
): boolean {
  const spec = coreGrammar.instruction(opcode);
  if (!spec) return false;
  const walk = new Walk(opcode, words, context, visit);
  return walk.all(spec.operands) && walk.at === words.length;
}

class Walk {
  at = 0;

  constructor(
    private readonly opcode: Op,
    private readonly words: readonly number[],
    private readonly context: OperandContext,
    private readonly visit: OperandVisitor,
  ) {}

  all(specs: readonly OperandSpec[]): boolean {
    const { length } = this.words;
    for (const { kind, quantifier } of specs) {
      if (quantifier === '*') {
        while (this.at < length) if (!this.one(kind)) return false;
      } else if ((quantifier === '' || this.at < length) && !this.one(kind)) return false;
    }
    return true;
  }

  private one(kind: OperandKind): boolean {
    switch (kind.category) {
      case 'Id':
        return this.take(kind, 1);
      case 'Literal':
        return this.literal(kind);
      case 'Composite':
        for (const base of kind.bases) if (!this.one(base)) return false;
        return true;
      case 'ValueEnum':
        return this.take(kind, 1) && this.parameters(kind, this.words[this.at - 1]);
      case 'BitEnum':
        if (!this.take(kind, 1)) return false;
        for (let rest = this.words[this.at - 1]; rest !== 0; rest &= rest - 1) {
          if (!this.parameters(kind, (rest & -rest) >>> 0)) return false;
        }
        return true;
    }
  }

  private literal(kind: OperandKind): boolean {
    const { words, at, context } = this;
    switch (kind.name) {
      case 'LiteralString':
        return this.take(kind, stringWordCount(words, at));
      case 'LiteralContextDependentNumber':
        return this.take(kind, words.length - at);
      case 'LiteralExtInstInteger': {
        const inner = extendedGrammar(context.extendedSetName(words[0]))?.instruction(words[at]);
        return this.take(kind, 1) && (!inner || this.all(inner.operands));
      }
      case 'LiteralSpecConstantOpInteger': {
        const inner = coreGrammar.instruction(words[at]);
        if (!this.take(kind, 1) || !inner) return false;
        return inner.opcode !== Op.SpecConstantOp && this.all(inner.operands);
      }
      default:
        return this.take(kind, this.opcode === Op.Switch ? context.literalWordsOf(words[0]) : 1);
    }
  }

  private parameters(kind: OperandKind, value: number): boolean {
    const enumerant = kind.enumerants.get(value);
    return enumerant !== undefined && this.all(enumerant.parameters);
  }

  private take(kind: OperandKind, count: number): boolean {
    if (count === 0 || this.at + count > this.words.length) return false;
    this.visit(kind, this.at, count);
    this.at += count;
    return true;
  }
}

/** Per opcode, the id positions for each word count up to the one where they start to depend on the words. */
interface SlotCache {
  readonly maxLength: number;
  readonly byLength: (readonly number[] | undefined)[];
}

const LONGEST_CACHED = 256;
const slotCaches = new IdTable<SlotCache>();

function hasFixedLayout(kind: OperandKind): boolean {
  if (kind.category === 'Id' || kind.name === 'LiteralInteger' || kind.name === 'LiteralContextDependentNumber') {
    return true;
  }
  if (kind.category === 'Composite') return kind.name === 'PairIdRefIdRef';
  return kind.category !== 'Literal' && !mayBringIds(kind);
}

function mayBringIds(kind: OperandKind): boolean {
  return [...kind.enumerants.values()].some(({ parameters }) => parameters.length > 0);
}

function newSlotCache(opcode: Op): SlotCache {
  const specs = coreGrammar.instruction(opcode)?.operands ?? [];
  const varying = specs.findIndex(({ kind }) => !hasFixedLayout(kind));
  // Nothing but literals follows the varying operand of these, and they are common.
  const literalTail =
    isName(opcode) || opcode === Op.Decorate || opcode === Op.MemberDecorate || opcode === Op.LoopMerge;
  const maxLength = varying < 0 || literalTail ? LONGEST_CACHED : varying + 1;
  const cache = { maxLength, byLength: [] };
  slotCaches.set(opcode, cache);
  return cache;
}

/** The positions in `words` that hold ids. The result is shared: never change it. */
export function idSlotsOf(opcode: Op, words: readonly number[], context: OperandContext): readonly number[] {
  const cache = slotCaches.get(opcode) ?? newSlotCache(opcode);
  const cacheable = words.length <= cache.maxLength;
  const known = cacheable ? cache.byLength[words.length] : undefined;
  if (known) return known;
  if (opcode === Op.Switch && words.length >= 2) return switchSlots(words.length, context.literalWordsOf(words[0]));
  return findIdSlots(opcode, words, context, cacheable ? cache : undefined);
}

function switchSlots(length: number, literalWords: number): number[] {
  const slots = [0, 1];
  for (let slot = 2 + literalWords; slot < length; slot += literalWords + 1) slots.push(slot);
  return slots;
}

function findIdSlots(
  opcode: Op,
  words: readonly number[],
  context: OperandContext,
  cache: SlotCache | undefined,
): number[] {
  const slots: number[] = [];
  const fits = walkOperands(opcode, words, context, (kind, start) => {
    if (kind.category === 'Id') slots.push(start);
  });
  if (cache && fits) cache.byLength[words.length] = slots;
  return slots;
}
