import { Glsl, Op } from '../../../spirv/enums.generated.ts';
import { defineDetour } from './forms/define-detour.ts';
import type { Draft } from './forms/draft.ts';
import { whereModerate } from './forms/moderate.ts';
import { intShape, type Shape, signBitOf, type Value, withSign } from './forms/shape.ts';

/** Both results of a function that answers with a struct. */
function split(draft: Draft, instruction: Glsl, x: Value, second: Shape): Value[] {
  return draft.members(draft.glsl(instruction, [x], draft.pairOf(x, second)), x, second);
}

/** Takes a float through operations that Vulkan wants correctly rounded, and whose true results it can hold exactly. */
export const detourThroughFloatIdentity = defineDetour({
  kind: 'detour_through_float_identity',
  summary: 'Takes a float through an exact identity, such as Frexp and Ldexp.',
  weight: 3,
  forms: {
    'negate-twice': whereModerate((draft, x) => draft.apply(Op.FNegate, draft.apply(Op.FNegate, x))),
    scale: whereModerate((draft, x) => {
      const factor = draft.oneOf([2, -1, 0.5, -4, 1]);
      const scaled = draft.commuted(Op.FMul, draft.apply(Op.FNegate, x), factor);
      return draft.flag()
        ? draft.commuted(Op.FMul, scaled, -1 / factor)
        : draft.apply(Op.FNegate, draft.commuted(Op.FMul, scaled, 1 / factor));
    }),
    'subtract-from-zero': whereModerate((draft, x) => {
      const zero = draft.flag() ? draft.blank(Op.ConstantNull, x) : 0;
      return draft.apply(Op.FSub, zero, draft.apply(Op.FSub, zero, x));
    }),
    'double-and-subtract': whereModerate((draft, x) => draft.apply(Op.FSub, draft.apply(Op.FAdd, x, x), x)),
    absorb: whereModerate((draft, x) => {
      const pair = draft.oneOf([
        [Glsl.FMin, Glsl.FMax],
        [Glsl.NMin, Glsl.NMax],
      ]);
      const [inner, outer] = draft.flag() ? pair : pair.toReversed();
      return draft.glsl(outer, [draft.glsl(inner, [x, draft.anyConstant(x)]), x]);
    }),
    clamp: whereModerate((draft, x) => {
      const limit = x.width === 16 ? 2 ** 7 : 2 ** 65;
      return draft.glsl(draft.oneOf([Glsl.FClamp, Glsl.NClamp]), [x, -limit, limit]);
    }),
    'sign-times-magnitude': whereModerate((draft, x) =>
      draft.commuted(Op.FMul, draft.glsl(Glsl.FSign, [x]), draft.glsl(Glsl.FAbs, [x])),
    ),
    fma: whereModerate((draft, x) => draft.glsl(Glsl.Fma, draft.flag() ? [x, 1, 0] : [0, draft.anyConstant(x), x])),
    mix: whereModerate((draft, x) => draft.glsl(Glsl.FMix, draft.flag() ? [x, 0, 0] : [0, x, 1])),
    modf: whereModerate((draft, x) => draft.apply(Op.FAdd, ...split(draft, Glsl.ModfStruct, x, x))),
    frexp: whereModerate((draft, x) =>
      draft.glsl(Glsl.Ldexp, split(draft, Glsl.FrexpStruct, x, intShape(32, true, x.lanes))),
    ),
    ldexp: whereModerate((draft, x) => {
      const exponent = draft.parameters.below(7) - 3;
      const scaled = draft.glsl(Glsl.Ldexp, [x, draft.constant(intShape(32, true, x.lanes), exponent)]);
      return draft.apply(Op.FMul, scaled, 2 ** -exponent);
    }),
    'flip-sign-bit': whereModerate((draft, x) => {
      const bits = draft.cast(x, withSign(x, draft.flag()));
      return draft.apply(Op.FNegate, draft.cast(draft.apply(Op.BitwiseXor, bits, signBitOf(x)), x));
    }),
  },
});
