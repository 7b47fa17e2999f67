// Spells a known value as a tree of specialisation constants. Each function answers 0 where a step is turned down.

import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { flatMapped, times } from '../../../spirv/lists.ts';
import {
  componentCountOf,
  componentOpcodeOf,
  elementCountOf,
  elementTypeOf,
  isScalarType,
  isSigned,
  widthOf,
} from '../../../spirv/types.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { FOLDABLE, foldWords, isExactHalf } from './constant-folding.ts';
import { spanOf, UNDEFINED_WORD, type Words } from './constant-values.ts';
import { idOperand, literalOperand } from './message-operands.ts';

const isComparison = (opcode: Op): boolean => opcode >= Op.IEqual && opcode <= Op.SLessThanEqual;
const isLogical = (opcode: Op): boolean => opcode >= Op.LogicalEqual && opcode <= Op.LogicalNot;
const BOOLEAN_RESULTS = FOLDABLE.filter((opcode) => isComparison(opcode) || isLogical(opcode));
const UNSIGNED_RESULTS = FOLDABLE.filter((opcode) => !BOOLEAN_RESULTS.includes(opcode));
const SIGNED_RESULTS = UNSIGNED_RESULTS.filter((opcode) => opcode !== Op.UDiv && opcode !== Op.UMod);
const UNARY: readonly Op[] = [Op.SNegate, Op.Not, Op.LogicalNot];
const SECOND_OPERANDS = [0, 1, 2, 3, 5, 16, 31, 0x7fffffff, 0x80000000, 0xfffffffd, 0xffffffff];

/** Always a specialisation constant at the root, and at most `depth` operations deep. */
export function supplySpecConstant(proposer: Proposer, type: Id, words: Words, depth: number): Id {
  const { module, choose, declare } = proposer;
  const isScalar = isScalarType(module, type);
  const spellings = isScalar ? SCALAR_SPELLINGS : COMPOSITE_SPELLINGS;
  const computed = depth > 0 && choose.oneOf(spellings)(proposer, type, words, depth - 1);
  if (computed) return computed;
  if (isScalar) return declare('add_spec_constant', { typeId: type, word: words });
  const constituentId = partsOf(proposer, type, words).map(([part, partWords]) =>
    supplyOperand(proposer, part, partWords, depth - 1),
  );
  return declare('add_spec_constant_composite', { typeId: type, constituentId });
}

/** A constant with no specialisation constant in it, where any all-zero part may be OpConstantNull. */
export function supplyFixedConstant(proposer: Proposer, type: Id, words: Words, nullChance: number): Id {
  const { module, supply, choose } = proposer;
  if (words.every((word) => word === 0) && choose.chance(nullChance)) return supply.null(type);
  if (isScalarType(module, type)) return supply.scalar(type, words);
  const parts = partsOf(proposer, type, words);
  return supply.composite(
    type,
    parts.map(([part, partWords]) => supplyFixedConstant(proposer, part, partWords, nullChance)),
  );
}

function supplyOperand(proposer: Proposer, type: Id, words: Words, depth: number): Id {
  if (words.length > 0 && words.every((word) => word === UNDEFINED_WORD)) return proposer.supply.undef(type);
  if (words.includes(UNDEFINED_WORD)) return supplySpecConstant(proposer, type, words, 0);
  return proposer.choose.chance(0.4)
    ? supplyFixedConstant(proposer, type, words, 0.3)
    : supplySpecConstant(proposer, type, words, depth);
}

function partsOf({ module }: Proposer, type: Id, words: Words): [Id, Words][] {
  return times(elementCountOf(module, type), (at) => [
    elementTypeOf(module, type, at),
    words.slice(...spanOf(module, type, [at])),
  ]);
}

function operation({ declare }: Proposer, typeId: Id, opcode: Op, ids: Id[], literals: number[] = []): Id {
  const operand = [...ids.map(idOperand), ...literals.map(literalOperand)];
  return declare('add_spec_constant_op', { typeId, opcode, operand });
}

/** The words of `count` elements, of which that at `index` has these and the others only `spare`. */
export function amongSpares(words: Words, index: number, count: number, spare: number): Words {
  return times(count * words.length, (at) =>
    Math.floor(at / words.length) === index ? words[at % words.length] : spare,
  );
}

/** What fills a part that the result does not depend on. */
function spareWord({ choose }: Proposer): number {
  return choose.chance(0.2) ? UNDEFINED_WORD : 0;
}

type Spelling = (proposer: Proposer, type: Id, words: Words, depth: number) => Id;

/** Draws an operation and its second operand, and looks for a first that gives the wanted words. */
const arithmetic: Spelling = (proposer, type, words, depth) => {
  const { module, supply, choose } = proposer;
  const component = componentOpcodeOf(module, type);
  const isBoolean = component === Op.TypeBool;
  if (!isBoolean && (component !== Op.TypeInt || widthOf(module, type) !== 32)) return 0;
  for (let tries = 0; tries < 4; tries++) {
    const opcode = choose.oneOf(
      isBoolean ? BOOLEAN_RESULTS : isSigned(module, type) ? SIGNED_RESULTS : UNSIGNED_RESULTS,
    );
    const b = isLogical(opcode) ? choose.below(2) : choose.oneOf(SECOND_OPERANDS);
    const firsts = words.map((word) =>
      choose.find(isLogical(opcode) ? [0, 1] : guessesFor(word, b), (a) => foldWords(opcode, a, b) === word),
    );
    if (firsts.includes(undefined)) continue;
    const takesEitherSign = !isLogical(opcode) && opcode !== Op.UDiv && opcode !== Op.UMod;
    const inputType =
      isComparison(opcode) || (takesEitherSign && choose.chance(0.3))
        ? supply.vectorType(supply.intType(32, module.isShader && choose.chance()), words.length)
        : type;
    const inputs = UNARY.includes(opcode) ? [firsts as Words] : [firsts as Words, words.map(() => b)];
    return (
      inputType &&
      operation(
        proposer,
        type,
        opcode,
        inputs.map((input) => supplyOperand(proposer, inputType, input, depth)),
      )
    );
  }
  return 0;
};

function guessesFor(word: number, b: number): number[] {
  const simple = [word, -word, ~word, word + b, word - b, word ^ b, word | ~b];
  return [...simple, Math.imul(word, b), word / b, word << b, word >> b, b, b + 1, b - 1].map((guess) => guess >>> 0);
}

const selection: Spelling = (proposer, type, words, depth) => {
  const { module, supply, choose } = proposer;
  if (module.opcodeOf(type) > Op.TypeVector) return 0;
  const taken = choose.below(2);
  const count = componentCountOf(module, type);
  const condition = supplySpecConstant(
    proposer,
    supply.vectorType(supply.boolType(), count),
    times(count, () => taken),
    depth,
  );
  const [wanted, other] = [supplyOperand(proposer, type, words, depth), supply.constant(type, 1)];
  return operation(proposer, type, Op.Select, taken ? [condition, wanted, other] : [condition, other, wanted]);
};

const quantisation: Spelling = (proposer, type, words, depth) => {
  const { module } = proposer;
  const isFloat = componentOpcodeOf(module, type) === Op.TypeFloat && widthOf(module, type) === 32;
  if (!isFloat || !module.isShader || !words.every(isExactHalf)) return 0;
  return operation(proposer, type, Op.QuantizeToF16, [supplyOperand(proposer, type, words, depth)]);
};

const extraction: Spelling = (proposer, type, words, depth) => {
  const { module, supply, choose } = proposer;
  const count = choose.between(2, 3);
  const holder =
    isScalarType(module, type) && choose.chance(0.7) ? supply.vectorType(type, count) : supply.arrayType(type, count);
  const index = choose.below(count);
  const spare = spareWord(proposer);
  const all = amongSpares(words, index, count, spare);
  return (
    holder && operation(proposer, type, Op.CompositeExtract, [supplyOperand(proposer, holder, all, depth)], [index])
  );
};

const insertion: Spelling = (proposer, type, words, depth) => {
  const { module, choose } = proposer;
  const count = elementCountOf(module, type);
  if (count === 0) return 0;
  const index = choose.below(count);
  const [start, end] = spanOf(module, type, [index]);
  const part = supplyOperand(proposer, elementTypeOf(module, type, index), words.slice(start, end), depth);
  const rest = supplyOperand(proposer, type, words.slice().fill(spareWord(proposer), start, end), depth);
  return operation(proposer, type, Op.CompositeInsert, [part, rest], [index]);
};

const shuffle: Spelling = (proposer, type, words, depth) => {
  const { module, supply, choose } = proposer;
  if (module.opcodeOf(type) !== Op.TypeVector) return 0;
  const parts = partsOf(proposer, type, words);
  const order = choose.permutation(parts.length);
  const source = supplyOperand(
    proposer,
    type,
    flatMapped(order, (at) => parts[at][1]),
    depth,
  );
  const isSecond = choose.chance();
  const picks = parts.map((_, at) => order.indexOf(at) + (isSecond ? parts.length : 0));
  return operation(proposer, type, Op.VectorShuffle, isSecond ? [supply.null(type), source] : [source, source], picks);
};

const SCALAR_SPELLINGS: readonly Spelling[] = [arithmetic, arithmetic, arithmetic, selection, quantisation, extraction];
const COMPOSITE_SPELLINGS: readonly Spelling[] = [arithmetic, selection, quantisation, insertion, shuffle, extraction];
