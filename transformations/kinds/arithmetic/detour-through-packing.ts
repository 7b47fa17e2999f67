import { Glsl, Op } from '../../../spirv/enums.generated.ts';
import { defineDetour } from './forms/define-detour.ts';
import type { Form } from './forms/form-tables.ts';
import { floatShape, intShape, isBool, isInt32, isScalar, type Value, withSign } from './forms/shape.ts';

const isWord = (x: Value): boolean => isInt32(x) && isScalar(x);

/** Sends the bits under `mask`, with `set` set, through floats and back. The other bits go round. */
function repack(unpack: Glsl, pack: Glsl, lanes: number, mask: number, set = 0): Form<Value> {
  return {
    suits: isWord,
    write(draft, x) {
      const masked = mask === -1 ? x : draft.apply(Op.BitwiseAnd, x, mask);
      const sent = set === 0 ? masked : draft.apply(Op.BitwiseOr, masked, set);
      const back = draft.glsl(pack, [draft.glsl(unpack, [sent], floatShape(32, lanes))], x);
      return sent === x ? back : draft.apply(Op.BitwiseXor, back, draft.apply(Op.BitwiseXor, x, sent));
    },
  };
}

/**
 * Unpacks a word into floats and packs them again. Packing rounds to the nearest step, which undoes any error in
 * unpacking. The masks keep out what would not come back: the lowest signed step, and halves that are not normal.
 */
export const detourThroughPacking = defineDetour({
  kind: 'detour_through_packing',
  summary: 'Unpacks a word into floats and packs it again.',
  weight: 1.5,
  forms: {
    unorm4x8: repack(Glsl.UnpackUnorm4x8, Glsl.PackUnorm4x8, 4, -1),
    unorm2x16: repack(Glsl.UnpackUnorm2x16, Glsl.PackUnorm2x16, 2, -1),
    snorm4x8: repack(Glsl.UnpackSnorm4x8, Glsl.PackSnorm4x8, 4, -1, 0x01010101),
    snorm2x16: repack(Glsl.UnpackSnorm2x16, Glsl.PackSnorm2x16, 2, -1, 0x00010001),
    half2x16: repack(Glsl.UnpackHalf2x16, Glsl.PackHalf2x16, 2, 0xbfffbfff, 0x04000400),
    double2x32: {
      suits: isWord,
      write(draft, x) {
        // The high word is that of 1.0, so the double is a normal number.
        const words = draft.vector([draft.cast(x, intShape()), 0x3ff00000]);
        const double = draft.glsl(Glsl.PackDouble2x32, [words], floatShape(64));
        return draft.cast(draft.lane(draft.glsl(Glsl.UnpackDouble2x32, [double], words), 0), x);
      },
    },
    'quantised-byte': {
      suits: (x, module) => isInt32(x) && module.isShader,
      write(draft, x) {
        const byte = draft.convert(Op.ConvertUToF, floatShape(32, x.lanes), draft.apply(Op.BitwiseAnd, x, 255));
        const back = draft.convert(Op.ConvertFToU, withSign(x, false), draft.apply(Op.QuantizeToF16, byte));
        return draft.apply(Op.BitwiseOr, draft.apply(Op.BitwiseAnd, x, -256), back);
      },
    },
    'flag-as-unorm': {
      suits: (x) => isBool(x) && isScalar(x),
      write(draft, x) {
        const level = draft.select(x, draft.constant(floatShape(), draft.oneOf([1, 2, 0.25])), draft.oneOf([0, -1]));
        return draft.apply(Op.INotEqual, draft.glsl(Glsl.PackUnorm2x16, [draft.vector([level, 0])], intShape()), 0);
      },
    },
  },
});
