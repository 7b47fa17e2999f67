import { Op } from '../../../spirv/enums.generated.ts';
import { defineDetour } from './forms/define-detour.ts';
import type { Draft } from './forms/draft.ts';
import { intShape, isInt32, type Value } from './forms/shape.ts';

/** The offset and count of a field within 32 bits, often an empty, whole or byte-aligned one. */
function anyField(draft: Draft): Value[] {
  const step = draft.oneOf([1, 8, 32]);
  const offset = step * draft.parameters.below(32 / step);
  const count = step * draft.parameters.below((32 - offset) / step + 1);
  return [offset, count].map((literal) => draft.constant(intShape(32, draft.flag()), literal));
}

function extractField(draft: Draft, base: Value, field: readonly Value[]): Value {
  return draft.apply(draft.oneOf([Op.BitFieldUExtract, Op.BitFieldSExtract]), base, ...field);
}

/** Takes a 32-bit integer apart and together again with the bit instructions. Every field lies within the word. */
export const detourThroughBitFields = defineDetour({
  kind: 'detour_through_bit_fields',
  summary: 'Takes an integer apart and together again with bit-field instructions.',
  weight: 3,
  forms: {
    'overwrite-and-restore': {
      suits: isInt32,
      write(draft, x) {
        const field = anyField(draft);
        const spoilt = draft.apply(Op.BitFieldInsert, x, draft.anyConstant(x), ...field);
        return draft.apply(Op.BitFieldInsert, spoilt, extractField(draft, x, field), ...field);
      },
    },
    'two-fields': {
      suits: isInt32,
      write(draft, x) {
        const cut = 1 + draft.parameters.below(31);
        const [low, high] = [
          [0, cut],
          [cut, 32 - cut],
        ].map((field) => field.map((literal) => draft.count(literal)));
        return draft.apply(Op.BitFieldInsert, extractField(draft, x, low), extractField(draft, x, high), ...high);
      },
    },
    'whole-field': {
      suits: isInt32,
      write(draft, x) {
        const whole = [draft.count(0), draft.count(32)];
        return extractField(draft, draft.apply(Op.BitFieldInsert, draft.anyConstant(x), x, ...whole), whole);
      },
    },
    'empty-field': {
      suits: isInt32,
      write(draft, x) {
        const empty = [draft.count(draft.parameters.below(32)), draft.count(0)];
        return draft.commuted(Op.BitwiseXor, x, extractField(draft, x, empty));
      },
    },
    'signed-field-as-shifts': {
      suits: isInt32,
      write(draft, x) {
        const offset = draft.parameters.below(32);
        const count = 1 + draft.parameters.below(32 - offset);
        const field = draft.apply(Op.BitFieldSExtract, x, draft.count(offset), draft.count(count));
        const raised = draft.apply(Op.ShiftLeftLogical, x, 32 - offset - count);
        const twin = draft.apply(Op.ShiftRightArithmetic, raised, 32 - count);
        return draft.apply(Op.ISub, draft.apply(Op.IAdd, x, field), twin);
      },
    },
    'mirrored-mask': {
      suits: isInt32,
      write(draft, x) {
        const key = draft.anyConstant(x);
        const mirrored = draft.apply(Op.BitReverse, draft.apply(Op.BitwiseXor, x, key));
        return draft.apply(Op.BitReverse, draft.apply(Op.BitwiseXor, mirrored, draft.apply(Op.BitReverse, key)));
      },
    },
    'count-both-ways': {
      suits: isInt32,
      write(draft, x) {
        const [ones, zeros] = [x, draft.apply(Op.Not, x)].map((bits) => draft.apply(Op.BitCount, bits));
        return draft.apply(Op.ISub, draft.apply(Op.IAdd, x, draft.apply(Op.IAdd, ones, zeros)), 32);
      },
    },
  },
});
