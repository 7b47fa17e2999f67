import { Glsl, Op } from '../../../spirv/enums.generated.ts';
import { isSurelyDefined } from '../../shared/values/defined-values.ts';
import { defineDetour } from './forms/define-detour.ts';
import type { Draft } from './forms/draft.ts';
import type { Form } from './forms/form-tables.ts';
import { isInt, isInt32, signBitOf, type Value } from './forms/shape.ts';

/** The signed or the unsigned functions. Either kind takes either type. */
function anyOrder(draft: Draft, x: Value): { min: Glsl; max: Glsl; clamp: Glsl; lowest: bigint } {
  return draft.flag()
    ? { min: Glsl.SMin, max: Glsl.SMax, clamp: Glsl.SClamp, lowest: signBitOf(x) }
    : { min: Glsl.UMin, max: Glsl.UMax, clamp: Glsl.UClamp, lowest: 0n };
}

/** Sets a bit that `find` says is set already. For 0 it answers -1, and the mask leaves nothing. */
function withFoundBit(find: Glsl): Form<Value> {
  return {
    suits: isInt32,
    write(draft, x) {
      const position = draft.glsl(find, [x]);
      const bit = draft.apply(Op.ShiftLeftLogical, 1, draft.apply(Op.BitwiseAnd, position, 31));
      const isFound = draft.apply(Op.SGreaterThanEqual, position, 0);
      return draft.commuted(Op.BitwiseOr, x, draft.select(isFound, bit, 0));
    },
  };
}

/** Takes an integer through identities of the GLSL.std.450 functions, all of which hold for every value. */
export const detourThroughIntegerFunctions = defineDetour({
  kind: 'detour_through_integer_functions',
  summary: 'Takes an integer through min, max, clamp, abs, sign or a bit search.',
  weight: 3,
  forms: {
    absorb: {
      suits: isInt,
      write(draft, x) {
        const { min, max } = anyOrder(draft, x);
        const [inner, outer] = draft.flag() ? [min, max] : [max, min];
        return draft.glsl(outer, [draft.glsl(inner, [x, draft.anyConstant(x)]), x]);
      },
    },
    'min-plus-max': {
      suits: isInt,
      write(draft, x) {
        const { min, max } = anyOrder(draft, x);
        const key = draft.anyConstant(x);
        return draft.apply(Op.ISub, draft.apply(Op.IAdd, draft.glsl(min, [x, key]), draft.glsl(max, [key, x])), key);
      },
    },
    'clamp-to-everything': {
      suits: isInt,
      write(draft, x) {
        const { clamp, lowest } = anyOrder(draft, x);
        return draft.glsl(clamp, [x, lowest, lowest - 1n]);
      },
    },
    'clamp-to-itself': {
      suits: (x, module) => isInt(x) && isSurelyDefined(module, x.id),
      write: (draft, x) => draft.glsl(anyOrder(draft, x).clamp, [draft.anyConstant(x), x, x]),
    },
    'sign-times-magnitude': {
      suits: isInt,
      write: (draft, x) => draft.commuted(Op.IMul, draft.glsl(Glsl.SSign, [x]), draft.glsl(Glsl.SAbs, [x])),
    },
    'lowest-bit': withFoundBit(Glsl.FindILsb),
    'highest-bit': withFoundBit(Glsl.FindUMsb),
    'highest-signed-bit': {
      suits: isInt32,
      write(draft, x) {
        const magnitude = draft.apply(Op.BitwiseXor, x, draft.apply(Op.ShiftRightArithmetic, x, 31));
        const zero = draft.apply(Op.ISub, draft.glsl(Glsl.FindSMsb, [x]), draft.glsl(Glsl.FindUMsb, [magnitude]));
        return draft.commuted(Op.IAdd, x, zero);
      },
    },
  },
});
