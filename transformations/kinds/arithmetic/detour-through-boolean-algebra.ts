import { Op } from '../../../spirv/enums.generated.ts';
import { times } from '../../../spirv/lists.ts';
import { defineDetour } from './forms/define-detour.ts';
import type { Operand } from './forms/draft.ts';
import type { Form } from './forms/form-tables.ts';
import { floatShape, intShape, isBool, isScalar, type Value } from './forms/shape.ts';

const forBool = (write: Form<Value>['write']): Form<Value> => ({ suits: isBool, write });

/** Takes a boolean, or a vector of them, through a law of boolean algebra or through a number. */
export const detourThroughBooleanAlgebra = defineDetour({
  kind: 'detour_through_boolean_algebra',
  summary: 'Takes a boolean through a law of boolean algebra.',
  weight: 3,
  forms: {
    'compare-twice': forBool((draft, x) => {
      const key = draft.anyConstant(x);
      const compare = draft.oneOf([Op.LogicalEqual, Op.LogicalNotEqual]);
      return draft.commuted(compare, draft.commuted(compare, x, key), key);
    }),
    'negate-twice': forBool((draft, x) => {
      const opposite = draft.flag() ? draft.commuted(Op.LogicalNotEqual, x, 1) : draft.apply(Op.LogicalNot, x);
      return draft.commuted(Op.LogicalEqual, opposite, draft.flag() ? draft.blank(Op.ConstantNull, x) : 0);
    }),
    absorb: forBool((draft, x) => {
      const [inner, outer] = draft.flag() ? [Op.LogicalAnd, Op.LogicalOr] : [Op.LogicalOr, Op.LogicalAnd];
      return draft.commuted(outer, x, draft.commuted(inner, x, draft.anyConstant(x)));
    }),
    'both-cases': forBool((draft, x) => {
      const key = draft.anyConstant(x);
      const [when, unless] = [key, draft.apply(Op.LogicalNot, key)].map((side) =>
        draft.commuted(Op.LogicalAnd, x, side),
      );
      return draft.apply(draft.oneOf([Op.LogicalOr, Op.LogicalNotEqual]), when, unless);
    }),
    'select-truth': forBool((draft, x) =>
      draft.flag()
        ? draft.select(x, draft.constant(x, 1), 0)
        : draft.apply(Op.LogicalNot, draft.select(x, draft.blank(Op.ConstantNull, x), 1)),
    ),
    'as-integer': forBool((draft, x) => {
      const shape = intShape(32, draft.flag(), x.lanes);
      const bits = draft.anyBits(shape);
      const whenTrue = draft.constant(shape, bits);
      const number = draft.select(
        x,
        whenTrue,
        draft.constant(
          shape,
          bits.map((lane) => ~lane),
        ),
      );
      return draft.commuted(Op.IEqual, number, whenTrue);
    }),
    'as-float': forBool((draft, x) => {
      const number = draft.select(
        x,
        draft.constant(floatShape(32, x.lanes), draft.oneOf([1, 2.5])),
        draft.oneOf([0, -1]),
      );
      return draft.apply(draft.oneOf([Op.FOrdGreaterThan, Op.FUnordGreaterThanEqual]), number, 0.5);
    }),
    'as-class-of-float': forBool((draft, x) => {
      const number = draft.select(x, draft.constant(floatShape(32, x.lanes), 1), -2);
      const isOdd = draft.convert(draft.oneOf([Op.IsNan, Op.IsInf]), x, number);
      return draft.commuted(draft.oneOf([Op.LogicalOr, Op.LogicalNotEqual]), x, isOdd);
    }),
    reduce: {
      suits: (x) => isBool(x) && isScalar(x),
      write(draft, x) {
        const isAll = draft.flag();
        const lanes = times<Operand>(1 + draft.parameters.below(3), () => (draft.flag() ? x : Number(isAll)));
        lanes.splice(draft.parameters.below(lanes.length + 1), 0, x);
        return draft.convert(isAll ? Op.All : Op.Any, x, draft.vector(lanes));
      },
    },
  },
});
