import { Op } from '../../../spirv/enums.generated.ts';
import { toleratesArithmetic } from '../../shared/values/strict-floats.ts';
import { defineDetour } from './forms/define-detour.ts';
import type { Draft } from './forms/draft.ts';
import { floatShape, intShape, isBool, isFloat, isInt, isScalar, signBitOf, type Value } from './forms/shape.ts';

const INT_WIDTHS = [64, 32, 16, 8];

/** An integer of another width. Only the signed conversion may have a signed result. */
function resize(draft: Draft, value: Value, width: number, signed: boolean): Value {
  const shape = intShape(width, signed && draft.flag(), value.lanes);
  return draft.convert(signed ? Op.SConvert : Op.UConvert, shape, value);
}

function widen(draft: Draft, x: Value): Value {
  return resize(draft, x, draft.oneOf(INT_WIDTHS.filter((width) => width > x.width)), draft.flag());
}

/** Takes a value through 8, 16 or 64 bits, in ways that lose none of its own. It may add the capability. */
export const detourThroughWidth = defineDetour({
  kind: 'detour_through_width',
  summary: 'Takes a value through a wider type, or through narrower pieces.',
  weight: 3,
  forms: {
    widen: {
      suits: (x) => isInt(x) && x.width < 64,
      write: (draft, x) => draft.convert(Op.SConvert, x, widen(draft, x)),
    },
    'high-half': {
      suits: (x) => isInt(x) && x.width < 64,
      write(draft, x) {
        const wide = widen(draft, x);
        const raised = draft.apply(Op.ShiftLeftLogical, wide, wide.width - x.width);
        const shift = draft.oneOf([Op.ShiftRightLogical, Op.ShiftRightArithmetic]);
        return draft.convert(Op.SConvert, x, draft.apply(shift, raised, wide.width - x.width));
      },
    },
    'wide-sum': {
      suits: (x) => isInt(x) && x.width < 64,
      write(draft, x) {
        const wide = widen(draft, x);
        const bits = draft.anyBits(wide);
        const sum = draft.apply(Op.IAdd, wide, draft.constant(wide, bits));
        return draft.apply(Op.ISub, draft.convert(Op.SConvert, x, sum), draft.constant(x, bits));
      },
    },
    'cast-to-pieces': {
      suits: (x) => isInt(x) && x.width > 8 && x.lanes <= 2,
      write(draft, x) {
        const count = x.lanes === 1 && x.width > 16 ? draft.oneOf([2, 4]) : 2;
        const pieces = draft.cast(x, intShape(x.width / count, draft.flag(), x.lanes * count));
        const key = draft.anyConstant(pieces);
        return draft.cast(draft.apply(Op.ISub, draft.apply(Op.IAdd, pieces, key), key), x);
      },
    },
    'cast-with-neighbour': {
      suits: (x) => isInt(x) && x.width < 64 && isScalar(x),
      write(draft, x) {
        const pair = draft.vector([x, draft.anyConstant(x)]);
        return draft.convert(Op.SConvert, x, draft.cast(pair, intShape(2 * x.width, draft.flag())));
      },
    },
    'low-piece': {
      suits: (x) => isInt(x) && x.width > 8,
      write(draft, x) {
        const width = draft.oneOf(INT_WIDTHS.filter((narrow) => narrow < x.width));
        const low = draft.cast(resize(draft, resize(draft, x, width, draft.flag()), x.width, false), x);
        return draft.commuted(Op.BitwiseOr, draft.apply(Op.BitwiseAnd, x, -1n << BigInt(width)), low);
      },
    },
    'wider-float': {
      suits: (x, module) => isFloat(x) && x.width < 64 && toleratesArithmetic(module, x.id),
      write: (draft, x) =>
        draft.convert(Op.FConvert, x, draft.convert(Op.FConvert, floatShape(2 * x.width, x.lanes), x)),
    },
    'byte-as-half': {
      suits: (x) => isInt(x),
      write(draft, x) {
        const half = draft.convert(Op.ConvertSToF, floatShape(16, x.lanes), draft.apply(Op.BitwiseAnd, x, 127));
        return draft.commuted(
          Op.BitwiseOr,
          draft.apply(Op.BitwiseAnd, x, -128),
          draft.convert(Op.ConvertFToS, x, half),
        );
      },
    },
    'as-double': {
      suits: (x) => isInt(x) && x.width <= 32,
      write: (draft, x) => draft.convert(Op.ConvertFToS, x, draft.convert(Op.ConvertSToF, floatShape(64, x.lanes), x)),
    },
    'narrow-flag': {
      suits: isBool,
      write(draft, x) {
        const shape = intShape(draft.oneOf([8, 16, 64]), draft.flag(), x.lanes);
        return draft.apply(Op.SLessThan, draft.select(x, draft.constant(shape, signBitOf(shape)), 1), 0);
      },
    },
  },
});
