import { Glsl, Op } from '../../../spirv/enums.generated.ts';
import type { Module } from '../../../spirv/module.ts';
import { defineDetour } from './forms/define-detour.ts';
import type { Draft } from './forms/draft.ts';
import { isInt, type Shape, type Value, withSign } from './forms/shape.ts';

/** Operations that give their first operand back, with their second. */
const NEUTRAL: readonly (readonly [Op, number])[] = [
  [Op.IAdd, 0],
  [Op.ISub, 0],
  [Op.IMul, 1],
  [Op.SDiv, 1],
  [Op.BitwiseOr, 0],
  [Op.BitwiseXor, 0],
  [Op.BitwiseAnd, -1],
  [Op.ShiftLeftLogical, 0],
  [Op.ShiftRightLogical, 0],
  [Op.ShiftRightArithmetic, 0],
];

const hasSigns = (x: Value, module: Module): boolean => isInt(x) && module.isShader;
const flipped = (x: Shape): Shape => withSign(x, !x.signed);

function neutral(draft: Draft, x: Value, shape: Shape): Value {
  const [opcode, literal] = draft.oneOf(NEUTRAL);
  return draft.convert(opcode, shape, x, draft.constant(withSign(x, draft.flag()), literal));
}

/**
 * Takes an integer through the type of the other sign, by operations whose operands and results need not agree in
 * sign. An optimiser that folds one to its operand, or a back end that forgets a cast, gets the type wrong.
 */
export const detourThroughSignedness = defineDetour({
  kind: 'detour_through_signedness',
  summary: 'Takes an integer through the other sign, with mismatched operands.',
  weight: 3,
  forms: {
    neutral: { suits: hasSigns, write: (draft, x) => neutral(draft, neutral(draft, x, flipped(x)), x) },
    'neutral-and-cast': {
      suits: hasSigns,
      write: (draft, x) =>
        draft.flag() ? draft.cast(neutral(draft, x, flipped(x)), x) : neutral(draft, draft.cast(x, flipped(x)), x),
    },
    involution: {
      suits: hasSigns,
      write(draft, x) {
        const opcode = draft.oneOf([Op.SNegate, Op.Not, Op.Bitcast]);
        return draft.convert(opcode, x, draft.convert(opcode, flipped(x), x));
      },
    },
    'add-and-subtract': {
      suits: hasSigns,
      write(draft, x) {
        const bits = draft.anyBits(x);
        const key = (): Value => draft.constant(withSign(x, draft.flag()), bits);
        const [there, back] = draft.oneOf([
          [Op.IAdd, Op.ISub],
          [Op.ISub, Op.IAdd],
          [Op.BitwiseXor, Op.BitwiseXor],
        ]);
        return draft.convert(back, x, draft.convert(there, flipped(x), x, key()), key());
      },
    },
    'min-with-itself': {
      suits: hasSigns,
      write(draft, x) {
        const instruction = draft.oneOf([Glsl.SMin, Glsl.UMin, Glsl.SMax, Glsl.UMax]);
        return draft.glsl(instruction, [x, draft.glsl(instruction, [x, x], flipped(x))]);
      },
    },
  },
});
