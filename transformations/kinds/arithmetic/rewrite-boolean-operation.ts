import { Op } from '../../../spirv/enums.generated.ts';
import { defineRewrite, type Operation } from './forms/define-rewrite.ts';
import type { Draft } from './forms/draft.ts';
import { intShape, signBitOf, type Value } from './forms/shape.ts';

/** Each comparison, and the one that gives the same with its operands swapped. */
const MIRRORED = new Map<Op, Op>(
  [
    [Op.ULessThan, Op.UGreaterThan],
    [Op.SLessThan, Op.SGreaterThan],
    [Op.ULessThanEqual, Op.UGreaterThanEqual],
    [Op.SLessThanEqual, Op.SGreaterThanEqual],
    [Op.FOrdLessThan, Op.FOrdGreaterThan],
    [Op.FUnordLessThan, Op.FUnordGreaterThan],
    [Op.FOrdLessThanEqual, Op.FOrdGreaterThanEqual],
    [Op.FUnordLessThanEqual, Op.FUnordGreaterThanEqual],
  ].flatMap(([a, b]): [Op, Op][] => [
    [a, b],
    [b, a],
  ]),
);
const CONNECTIVES = [Op.LogicalAnd, Op.LogicalOr];
const EQUIVALENCES = [Op.LogicalEqual, Op.LogicalNotEqual];

const isAmong =
  (opcodes: readonly Op[]) =>
  ({ opcode }: Operation): boolean =>
    opcodes.includes(opcode);
const isIntegerOrdering = ({ opcode }: Operation): boolean => opcode >= Op.UGreaterThan && opcode <= Op.SLessThanEqual;
const not = (draft: Draft, value: Value): Value => draft.apply(Op.LogicalNot, value);

/** Rewrites a logical operation, comparison or selection by a law that holds for all operands, NaNs included. */
export const rewriteBooleanOperation = defineRewrite({
  kind: 'rewrite_boolean_operation',
  summary: "Rewrites a condition by De Morgan's laws and their like.",
  weight: 3,
  opcodes: [
    ...CONNECTIVES,
    ...EQUIVALENCES,
    ...MIRRORED.keys(),
    Op.LogicalNot,
    Op.Select,
    Op.IEqual,
    Op.INotEqual,
    Op.Any,
    Op.All,
  ],
  forms: {
    'de-morgan': {
      suits: isAmong(CONNECTIVES),
      write(draft, { opcode, inputs }) {
        const dual = opcode === Op.LogicalAnd ? Op.LogicalOr : Op.LogicalAnd;
        return not(draft, draft.apply(dual, ...inputs.map((input) => not(draft, input))));
      },
    },
    'de-morgan-over-lanes': {
      suits: isAmong([Op.Any, Op.All]),
      write: (draft, { opcode, inputs: [lanes], result }) =>
        not(draft, draft.convert(opcode === Op.Any ? Op.All : Op.Any, result, not(draft, lanes))),
    },
    'as-select': {
      suits: isAmong([...CONNECTIVES, ...EQUIVALENCES, Op.LogicalNot]),
      write(draft, { opcode, inputs: [a, b] }) {
        if (opcode === Op.LogicalNot) return draft.select(a, draft.constant(a, 0), 1);
        if (opcode === Op.LogicalAnd) return draft.select(a, b, 0);
        if (opcode === Op.LogicalOr) return draft.select(a, 1, b);
        return opcode === Op.LogicalEqual ? draft.select(a, b, not(draft, b)) : draft.select(a, not(draft, b), b);
      },
    },
    'as-bits': {
      suits: isAmong([...CONNECTIVES, Op.LogicalNotEqual]),
      write(draft, { opcode, inputs }) {
        const mask = draft.constant(intShape(32, draft.flag(), inputs[0].lanes), draft.parameters.bits(32) || 1n);
        const bitwise = [Op.BitwiseAnd, Op.BitwiseOr][CONNECTIVES.indexOf(opcode)] ?? Op.BitwiseXor;
        return draft.apply(
          Op.INotEqual,
          draft.apply(bitwise, ...inputs.map((input) => draft.select(input, mask, 0))),
          0,
        );
      },
    },
    'swap-arms': {
      suits: isAmong([Op.Select]),
      write: (draft, { inputs: [condition, a, b], result }) =>
        draft.convert(Op.Select, result, not(draft, condition), b, a),
    },
    mirror: {
      suits: ({ opcode }) => MIRRORED.has(opcode),
      write: (draft, { opcode, inputs: [a, b] }) => draft.apply(MIRRORED.get(opcode) as Op, b, a),
    },
    complement: {
      suits: isIntegerOrdering,
      write: (draft, { opcode, inputs }) =>
        draft.apply(opcode, ...inputs.toReversed().map((input) => draft.apply(Op.Not, input))),
    },
    'other-sign': {
      suits: isIntegerOrdering,
      write(draft, { opcode, inputs }) {
        // The unsigned and signed opcodes alternate. Flipping the top bit turns one order into the other.
        const twin = (opcode - Op.UGreaterThan) % 2 === 0 ? opcode + 1 : opcode - 1;
        return draft.apply(twin, ...inputs.map((input) => draft.apply(Op.BitwiseXor, input, signBitOf(input))));
      },
    },
    'zero-difference': {
      suits: isAmong([Op.IEqual, Op.INotEqual]),
      write: (draft, { opcode, inputs }) =>
        draft.commuted(opcode, draft.apply(draft.oneOf([Op.ISub, Op.BitwiseXor]), ...inputs), 0),
    },
  },
});
