import { Op } from '../../../spirv/enums.generated.ts';
import { defineDetour } from './forms/define-detour.ts';
import type { Draft } from './forms/draft.ts';
import type { Form } from './forms/form-tables.ts';
import { isInt, type Value, withSign } from './forms/shape.ts';

const MAX_LINKS = 3;

/** Writes an operation on a value, and answers the result with the way to undo it. */
type Link = (draft: Draft, x: Value) => [result: Value, undo: (y: Value) => Value];

/** Each round of Newton's method doubles the number of right bits. */
function inverseOfOdd(odd: bigint): bigint {
  let inverse = odd;
  for (let round = 0; round < 5; round++) inverse = BigInt.asUintN(64, inverse * (2n - odd * inverse));
  return inverse;
}

function negate(draft: Draft, x: Value): Value {
  return draft.oneOf([
    () => draft.apply(Op.SNegate, x),
    () => draft.apply(Op.SNegate, x),
    () => draft.apply(Op.ISub, draft.blank(Op.ConstantNull, x), x),
    () => draft.commuted(Op.IMul, x, -1),
  ])();
}

function add(draft: Draft, x: Value, bits: readonly bigint[]): Value {
  if (draft.flag())
    return draft.apply(
      Op.ISub,
      x,
      draft.constant(
        x,
        bits.map((lane) => -lane),
      ),
    );
  return draft.commuted(Op.IAdd, x, draft.constant(x, bits));
}

function rotate(draft: Draft, x: Value, by: number): Value {
  const join = draft.oneOf([Op.BitwiseOr, Op.BitwiseXor, Op.IAdd]);
  return draft.commuted(
    join,
    draft.apply(Op.ShiftLeftLogical, x, by),
    draft.apply(Op.ShiftRightLogical, x, x.width - by),
  );
}

const ARITHMETIC: readonly Link[] = [
  (draft, x) => [negate(draft, x), (y) => negate(draft, y)],
  (draft, x) => {
    const bits = draft.anyBits(x);
    return [
      add(draft, x, bits),
      (y) =>
        add(
          draft,
          y,
          bits.map((lane) => -lane),
        ),
    ];
  },
  (draft, x) => {
    const key = draft.anyConstant(x);
    return [draft.apply(Op.ISub, key, x), (y) => draft.apply(Op.ISub, key, y)];
  },
  (draft, x) => {
    const odd = draft.anyBits(x).map((lane) => lane | 1n);
    const multiply = (y: Value, factor: bigint[]): Value => draft.commuted(Op.IMul, y, draft.constant(x, factor));
    return [multiply(x, odd), (y) => multiply(y, odd.map(inverseOfOdd))];
  },
];

const BITWISE: readonly Link[] = [
  (draft, x) => [draft.apply(Op.Not, x), (y) => (draft.flag() ? draft.apply(Op.ISub, -1, y) : draft.apply(Op.Not, y))],
  (draft, x) => {
    const key = draft.anyConstant(x);
    return [draft.commuted(Op.BitwiseXor, x, key), (y) => draft.commuted(Op.BitwiseXor, y, key)];
  },
  (draft, x) => {
    const by = 1 + draft.parameters.below(x.width - 1);
    return [rotate(draft, x, by), (y) => rotate(draft, y, x.width - by)];
  },
  (draft, x) => {
    // Shifted by half the width or more, this is its own inverse.
    const by = x.width / 2 + draft.parameters.below(x.width / 2);
    const shift = draft.oneOf([Op.ShiftRightLogical, Op.ShiftLeftLogical]);
    const fold = (y: Value): Value => draft.commuted(Op.BitwiseXor, y, draft.apply(shift, y, by));
    return [fold(x), fold];
  },
];

function chainOf(links: readonly Link[]): Form<Value> {
  const nest = (draft: Draft, x: Value, depth: number): Value => {
    const [result, undo] = draft.oneOf(links)(draft, x);
    return undo(depth > 0 ? nest(draft, result, depth - 1) : result);
  };
  return { suits: isInt, write: (draft, x) => nest(draft, x, draft.parameters.below(MAX_LINKS)) };
}

/**
 * Applies operations with constant operands to an integer and then undoes them, often with other instructions.
 * Integers wrap, so this holds at the extremes too, which is where an optimiser's folding goes wrong.
 */
export const detourThroughInverseOperations = defineDetour({
  kind: 'detour_through_inverse_operations',
  summary: 'Applies invertible operations to an integer and undoes them.',
  weight: 5,
  forms: {
    arithmetic: chainOf(ARITHMETIC),
    bitwise: chainOf(BITWISE),
    mixed: chainOf([...ARITHMETIC, ...BITWISE]),
    'quotient-and-remainder': {
      suits: isInt,
      write(draft, x) {
        const dividend = draft.cast(x, withSign(x, false));
        const divisor = draft.constant(
          dividend,
          draft.anyBits(x).map((lane) => lane || 1n),
        );
        const multiple = draft.commuted(Op.IMul, draft.apply(Op.UDiv, dividend, divisor), divisor);
        return draft.convert(Op.IAdd, x, multiple, draft.apply(Op.UMod, dividend, divisor));
      },
    },
    'two-masks': {
      suits: isInt,
      write(draft, x) {
        const mask = draft.anyBits(x);
        const [some, others] = [mask, mask.map((lane) => ~lane)].map((bits) =>
          draft.commuted(Op.BitwiseAnd, x, draft.constant(x, bits)),
        );
        return draft.apply(draft.oneOf([Op.BitwiseOr, Op.BitwiseXor, Op.IAdd]), some, others);
      },
    },
    'two-products': {
      suits: isInt,
      write(draft, x) {
        const factor = draft.anyBits(x);
        const [more, fewer] = [factor.map((lane) => lane + 1n), factor].map((bits) =>
          draft.commuted(Op.IMul, x, draft.constant(x, bits)),
        );
        return draft.apply(Op.ISub, more, fewer);
      },
    },
    'shift-and-refill': {
      suits: isInt,
      write(draft, x) {
        const by = draft.parameters.below(x.width);
        const shifted = draft.apply(draft.oneOf([Op.ShiftRightLogical, Op.ShiftRightArithmetic]), x, by);
        const high = draft.flag()
          ? draft.apply(Op.IMul, shifted, 1n << BigInt(by))
          : draft.apply(Op.ShiftLeftLogical, shifted, by);
        return draft.commuted(Op.IAdd, high, draft.apply(Op.BitwiseAnd, x, (1n << BigInt(by)) - 1n));
      },
    },
    'extended-product': {
      suits: isInt,
      write(draft, x) {
        const isSigned = draft.flag();
        const value = draft.cast(x, withSign(x, isSigned && draft.flag()));
        const by = 1 + draft.parameters.below(x.width - 2);
        const opcode = isSigned ? Op.SMulExtended : Op.UMulExtended;
        const [low, high] = draft.members(
          draft.convert(opcode, draft.pairOf(value, value), value, 1n << BigInt(by)),
          value,
          value,
        );
        const top = draft.apply(Op.ShiftLeftLogical, high, x.width - by);
        return draft.convert(Op.BitwiseOr, x, top, draft.apply(Op.ShiftRightLogical, low, by));
      },
    },
    carry: {
      suits: isInt,
      write(draft, x) {
        const value = draft.cast(x, withSign(x, false));
        const key = draft.anyConstant(value);
        const withKey = (opcode: Op, operand: Value): Value[] =>
          draft.members(draft.convert(opcode, draft.pairOf(value, value), operand, key), value, value);
        const [sum, carry] = withKey(Op.IAddCarry, value);
        // The subtraction borrows just when the addition carried.
        const [difference, borrow] = withKey(Op.ISubBorrow, sum);
        return draft.convert(Op.IAdd, x, difference, draft.apply(Op.ISub, carry, borrow));
      },
    },
  },
});
