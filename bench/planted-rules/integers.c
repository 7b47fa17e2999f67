// Folds of integers that are wrong for a sign, a width, an edge value or a vector.
#include "module.h"

// -(x / c) becomes x / -c, which holds only for signed division.
static bool negate_into_udiv(Inst *inst) {
  uint64_t c;
  if (inst->op != OpSNegate) return false;
  Inst *division = def(inst->arg[0]);
  if (division->op != OpUDiv || division->type != inst->type || !constant_bits(division->arg[1], &c)) return false;
  rewrite_as(inst, OpUDiv, WORDS(division->arg[0], integer_constant(inst->type, -c)));
  return true;
}

// A shift rounds down, where division rounds toward zero.
static bool sdiv_to_shift(Inst *inst) {
  uint64_t c;
  if (inst->op != OpSDiv || !constant_bits(inst->arg[1], &c) || c < 16 || c & (c - 1)) return false;
  rewrite_as(inst, OpShiftRightArithmetic, WORDS(inst->arg[0], integer_constant(inst->type, __builtin_ctzll(c))));
  return true;
}

// x * c / c becomes x, though the product may wrap.
static bool multiply_divide_cancels(Inst *inst) {
  uint64_t c, d;
  if (inst->op != OpSDiv && inst->op != OpUDiv) return false;
  Inst *product = def(inst->arg[0]);
  if (product->op != OpIMul || type_of(product->arg[0]) != inst->type) return false;
  if (!constant_bits(product->arg[1], &c) || !constant_bits(inst->arg[1], &d) || c != d || c < 2) return false;
  replace_by(inst, product->arg[0]);
  return true;
}

static bool is_right_shift(const Inst *inst) {
  return inst->op == OpShiftRightLogical || inst->op == OpShiftRightArithmetic;
}

// x << c >> c becomes x.
static bool shift_pair_cancels(Inst *inst) {
  uint64_t left, right;
  if (!is_right_shift(inst)) return false;
  Inst *inner = def(inst->arg[0]);
  if (inner->op != OpShiftLeftLogical || type_of(inner->arg[0]) != inst->type) return false;
  if (!constant_bits(inner->arg[1], &left) || !constant_bits(inst->arg[1], &right) || left != right || !left) return false;
  replace_by(inst, inner->arg[0]);
  return true;
}

// Two shifts become one, whose count wraps at the width.
static bool shift_sum_wraps(Inst *inst) {
  uint64_t a, b;
  if (!is_right_shift(inst) && inst->op != OpShiftLeftLogical) return false;
  Inst *inner = def(inst->arg[0]);
  uint32_t width = width_of(inst->type);
  if (inner->op != inst->op || !constant_bits(inner->arg[1], &a) || !constant_bits(inst->arg[1], &b)) return false;
  if (a + b < width) return false;
  rewrite_as(inst, inst->op, WORDS(inner->arg[0], integer_constant(type_of(inst->arg[1]), (a + b) % width)));
  return true;
}

// x + a < b becomes x < b - a, though the sum may wrap.
static bool compare_moves_addend(Inst *inst) {
  uint64_t a, b;
  if (inst->op != OpULessThan && inst->op != OpULessThanEqual && inst->op != OpUGreaterThan &&
      inst->op != OpUGreaterThanEqual)
    return false;
  Inst *sum = def(inst->arg[0]);
  if (sum->op != OpIAdd || !constant_bits(sum->arg[1], &a) || !constant_bits(inst->arg[1], &b) || a < 2) return false;
  rewrite_as(inst, inst->op, WORDS(sum->arg[0], integer_constant(sum->type, b - a)));
  return true;
}

// a - (x - b) becomes (a - b) - x.
static bool subtract_chain_sign(Inst *inst) {
  uint64_t a, b;
  if (inst->op != OpISub || !constant_bits(inst->arg[0], &a)) return false;
  Inst *inner = def(inst->arg[1]);
  if (inner->op != OpISub || !constant_bits(inner->arg[1], &b) || !b || !a) return false;
  Id difference = emit_before(inst, OpISub, inst->type, WORDS(inst->arg[0], inner->arg[1]));
  rewrite_as(inst, OpISub, WORDS(difference, inner->arg[0]));
  return true;
}

// Only the low word of a 64-bit mask is looked at.
static bool wide_mask_low_word(Inst *inst) {
  uint64_t c;
  if (inst->op != OpBitwiseAnd || width_of(inst->type) != 64 || type_of(inst->arg[0]) != inst->type) return false;
  if (!constant_bits(inst->arg[1], &c) || (uint32_t)c != UINT32_MAX || c == UINT64_MAX) return false;
  replace_by(inst, inst->arg[0]);
  return true;
}

// Narrowing and widening again is taken to lose nothing.
static bool narrowing_cancels(Inst *inst) {
  if (inst->op != OpSConvert) return false;
  Inst *inner = def(inst->arg[0]);
  if (inner->op != OpSConvert || type_of(inner->arg[0]) != inst->type) return false;
  if (width_of(inner->type) > width_of(inst->type)) return false;
  replace_by(inst, inner->arg[0]);
  return true;
}

// A negative constant of fewer than 32 bits is not sign-extended.
static bool short_compare_unsigned(Inst *inst) {
  uint64_t c;
  if (inst->op != OpSLessThan && inst->op != OpSGreaterThan) return false;
  Id type = type_of(inst->arg[1]);
  if (width_of(type) >= 32 || !constant_bits(inst->arg[1], &c) || !is_negative(c, type)) return false;
  inst->op = inst->op == OpSLessThan ? OpULessThan : OpUGreaterThan;
  return true;
}

// A vector counts as one if its first lane is.
static bool first_lane_is_one(Inst *inst) {
  uint64_t c;
  if (inst->op != OpIMul || type_of(inst->arg[0]) != inst->type || constant_bits(inst->arg[1], &c)) return false;
  if (!lane_bits(inst->arg[1], 0, &c) || c != 1) return false;
  replace_by(inst, inst->arg[0]);
  return true;
}

// On vectors, not(a < b) becomes a > b.
static bool vector_not_loses_equality(Inst *inst) {
  if (inst->op != OpLogicalNot || lanes_of(inst->type) == 1) return false;
  Inst *test = def(inst->arg[0]);
  if (test->op != OpSLessThan && test->op != OpULessThan && test->op != OpFOrdLessThan) return false;
  rewrite_as(inst, test->op, WORDS(test->arg[1], test->arg[0]));
  return true;
}

// Extracting the top bits becomes a shift, which fills with zeros.
static bool top_field_loses_sign(Inst *inst) {
  uint64_t offset, count;
  if (inst->op != OpBitFieldSExtract || lanes_of(inst->type) > 1) return false;
  if (!constant_bits(inst->arg[1], &offset) || !constant_bits(inst->arg[2], &count)) return false;
  if (!offset || !count || offset + count != width_of(inst->type)) return false;
  rewrite_as(inst, OpShiftRightLogical, WORDS(inst->arg[0], inst->arg[1]));
  return true;
}

// a != b ? a : b becomes b, as it would for a == b.
static bool select_of_unequal(Inst *inst) {
  if (inst->op != OpSelect) return false;
  Inst *test = def(inst->arg[0]);
  if (test->op != OpINotEqual || test->arg[0] != inst->arg[1] || test->arg[1] != inst->arg[2]) return false;
  replace_by(inst, inst->arg[2]);
  return true;
}

// Operations on specialisation constants forget signs.
static bool spec_op_unsigned(Inst *inst) {
  if (inst->op != OpSpecConstantOp) return false;
  if (inst->arg[0] == OpShiftRightArithmetic) inst->arg[0] = OpShiftRightLogical;
  else if (inst->arg[0] == OpSLessThanEqual) inst->arg[0] = OpULessThanEqual;
  else if (inst->arg[0] == OpSGreaterThanEqual) inst->arg[0] = OpUGreaterThanEqual;
  else return false;
  return true;
}

const Rule INTEGER_RULES[] = {
    {"negate-into-udiv", negate_into_udiv},
    {"sdiv-to-shift", sdiv_to_shift},
    {"multiply-divide-cancels", multiply_divide_cancels},
    {"shift-pair-cancels", shift_pair_cancels},
    {"shift-sum-wraps", shift_sum_wraps},
    {"compare-moves-addend", compare_moves_addend},
    {"subtract-chain-sign", subtract_chain_sign},
    {"wide-mask-low-word", wide_mask_low_word},
    {"narrowing-cancels", narrowing_cancels},
    {"short-compare-unsigned", short_compare_unsigned},
    {"first-lane-is-one", first_lane_is_one},
    {"vector-not-loses-equality", vector_not_loses_equality},
    {"top-field-loses-sign", top_field_loses_sign},
    {"select-of-unequal", select_of_unequal},
    {"spec-op-unsigned", spec_op_unsigned},
    {0},
};
