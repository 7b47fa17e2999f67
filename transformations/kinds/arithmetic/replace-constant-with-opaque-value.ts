import { Op } from '../../../spirv/enums.generated.ts';
import type { Module } from '../../../spirv/module.ts';
import { isFixedConstant } from '../../../spirv/opcodes.ts';
import { drawTruthValueUse } from '../../shared/values/use-synonyms.ts';
import { defineDetour } from './forms/define-detour.ts';
import type { Draft } from './forms/draft.ts';
import type { Form } from './forms/form-tables.ts';
import { opaqueTruth, opaqueZero, unknownWord } from './forms/opaque.ts';
import { isInt32, isScalarOrVector, type Value } from './forms/shape.ts';

const isNumericConstant = (x: Value, module: Module): boolean =>
  isScalarOrVector(x) && isFixedConstant(module.opcodeOf(x.id));

/** `holds` writes a condition that is true for every word. */
function guardedBy(holds: (draft: Draft, word: Value) => Value): Form<Value> {
  return {
    suits: isNumericConstant,
    write(draft, x) {
      const truth = holds(draft, unknownWord(draft));
      const opcode = draft.context.module.opcodeOf(x.id);
      if (opcode === Op.ConstantTrue) return truth;
      if (opcode === Op.ConstantFalse) return draft.apply(Op.LogicalNot, truth);
      return draft.select(truth, x, draft.anyConstant(x));
    },
  };
}

/**
 * Hides a constant, above all the guard of a dead block, behind a fact of number theory about a built-in or an
 * input. The fact holds for all 2^32 words, so every invocation agrees and control flow stays uniform.
 */
export const replaceConstantWithOpaqueValue = defineDetour({
  kind: 'replace_constant_with_opaque_value',
  summary: 'Hides a constant behind an opaque predicate on a built-in or input.',
  weight: 10,
  drawFavourite: (proposer) => (proposer.choose.chance(0.8) ? drawTruthValueUse(proposer) : undefined),
  forms: {
    'even-product': guardedBy((draft) => opaqueTruth(draft, true)),
    // Modulo 4, a square is 0 or 1.
    'square-modulo-4': guardedBy((draft, word) =>
      draft.apply(Op.ULessThan, draft.apply(Op.UMod, draft.apply(Op.IMul, word, word), 4), 2),
    ),
    // Modulo 8, a square is 0, 1 or 4.
    'not-a-square': guardedBy((draft, word) => {
      const other = (draft.parameters.bits(32) & ~7n) | BigInt(draft.oneOf([2, 3, 5, 6, 7]));
      return draft.commuted(Op.INotEqual, draft.apply(Op.IMul, word, word), other);
    }),
    'sum-of-masks': guardedBy((draft, word) => {
      const key = draft.anyConstant(word);
      const sum = draft.apply(Op.IAdd, draft.apply(Op.BitwiseOr, word, key), draft.apply(Op.BitwiseAnd, word, key));
      return draft.apply(Op.IEqual, sum, draft.apply(Op.IAdd, word, key));
    }),
    'shift-shrinks': guardedBy((draft, word) =>
      draft.apply(Op.ULessThanEqual, draft.apply(Op.ShiftRightLogical, word, draft.parameters.below(32)), word),
    ),
    'remainder-is-small': guardedBy((draft, word) => {
      const divisor = draft.parameters.bits(32) || 1n;
      return draft.apply(Op.UGreaterThan, divisor, draft.apply(Op.UMod, word, divisor));
    }),
    'plus-zero': {
      suits: (x, module) => isNumericConstant(x, module) && isInt32(x),
      write(draft, x) {
        const zero = draft.splat(opaqueZero(draft), x.lanes);
        return draft.apply(draft.oneOf([Op.IAdd, Op.ISub, Op.BitwiseXor]), x, zero);
      },
    },
  },
});
