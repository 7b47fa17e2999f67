import { Op } from './enums.generated.ts';
import { coreGrammar, extendedGrammar, type OperandKind, type OperandSpec } from './grammar.ts';
import { IdTable } from './id-table.ts';
import type { Id } from './instruction.ts';
import { stringWordCount } from './strings.ts';

/** What the layout of an instruction's operands can depend on. A `Module` is one. */
export interface OperandContext {
  /** How many words a literal of this value's type takes; 1 if the value is unknown. */
  literalWordsOf(value: Id): number;
  /** The name that an OpExtInstImport result stands for; empty if it is none. */
  extendedSetName(set: Id): string;
}

/** Sees one operand, which takes `count` words from `start`. The halves of a pair are two operands. */
export type OperandVisitor = (kind: OperandKind, start: number, count: number) => void;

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
  let at = 0;

  const take = (kind: OperandKind, count: number): boolean => {
    if (count === 0 || at + count > words.length) return false;
    visit(kind, at, count);
    at += count;
    return true;
  };

  const walkParameters = (kind: OperandKind, value: number): boolean => {
    const enumerant = kind.enumerants.get(value);
    return enumerant !== undefined && walkAll(enumerant.parameters);
  };

  const walkLiteral = (kind: OperandKind): boolean => {
    switch (kind.name) {
      case 'LiteralString':
        return take(kind, stringWordCount(words, at));
      case 'LiteralContextDependentNumber':
        return take(kind, words.length - at);
      case 'LiteralExtInstInteger': {
        const inner = extendedGrammar(context.extendedSetName(words[0]))?.instruction(words[at]);
        return take(kind, 1) && (!inner || walkAll(inner.operands));
      }
      case 'LiteralSpecConstantOpInteger': {
        const inner = coreGrammar.instruction(words[at]);
        return take(kind, 1) && inner?.opcode !== Op.SpecConstantOp && inner !== undefined && walkAll(inner.operands);
      }
      default:
        return take(kind, opcode === Op.Switch ? context.literalWordsOf(words[0]) : 1);
    }
  };

  const walkOne = (kind: OperandKind): boolean => {
    const word = words[at];
    switch (kind.category) {
      case 'Id':
        return take(kind, 1);
      case 'Literal':
        return walkLiteral(kind);
      case 'Composite':
        return kind.bases.every(walkOne);
      case 'ValueEnum':
        return take(kind, 1) && walkParameters(kind, word);
      case 'BitEnum':
        if (!take(kind, 1)) return false;
        for (let rest = word; rest !== 0; rest &= rest - 1) {
          if (!walkParameters(kind, (rest & -rest) >>> 0)) return false;
        }
        return true;
    }
  };

  const walkAll = (specs: readonly OperandSpec[]): boolean => {
    for (const { kind, quantifier } of specs) {
      if (quantifier === '*') {
        while (at < words.length) if (!walkOne(kind)) return false;
      } else if ((quantifier === '' || at < words.length) && !walkOne(kind)) return false;
    }
    return true;
  };

  return walkAll(spec.operands) && at === words.length;
}

/** Per opcode, the id positions for each word count up to the one where they start to depend on the words. */
interface SlotCache {
  readonly maxLength: number;
  readonly byLength: (readonly number[] | undefined)[];
}

const LONGEST_CACHED = 64;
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
    opcode === Op.Name || opcode === Op.MemberName || opcode === Op.Decorate || opcode === Op.MemberDecorate;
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
  return findIdSlots(opcode, words, context, cacheable ? cache : undefined);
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
