// Wrong folds of floats, GLSL.std.450 instructions and matrices.
#include "module.h"

// a / (x / b) becomes (a / b) / x.
static bool divide_chain_inverts(Inst *inst) {
  float a, b;
  if (inst->op != OpFDiv || !constant_float(inst->arg[0], &a)) return false;
  Inst *inner = def(inst->arg[1]);
  if (inner->op != OpFDiv || !constant_float(inner->arg[1], &b) || b * b == 1) return false;
  Id quotient = emit_before(inst, OpFDiv, inst->type, WORDS(inst->arg[0], inner->arg[1]));
  replace_by(inst, emit_before(inst, OpFDiv, inst->type, WORDS(quotient, inner->arg[0])));
  return true;
}

// float(int(x)) becomes floor(x).
static bool truncation_becomes_floor(Inst *inst) {
  if (inst->op != OpConvertSToF || !glsl_set || width_of(inst->type) < 32) return false;
  Inst *inner = def(inst->arg[0]);
  if (inner->op != OpConvertFToS || type_of(inner->arg[0]) != inst->type) return false;
  rewrite_as(inst, OpExtInst, WORDS(glsl_set, GlslFloor, inner->arg[0]));
  return true;
}

// min(min(x, a), b) keeps b, whichever constant is the tighter.
static bool nested_bound_dropped(Inst *inst) {
  uint64_t a, b;
  if (glsl_op(inst) < GlslFMin || glsl_op(inst) > GlslSMax) return false;
  Inst *inner = def(inst->arg[2]);
  if (glsl_op(inner) != glsl_op(inst) || !constant_bits(inner->arg[3], &a) || !constant_bits(inst->arg[3], &b)) return false;
  inst->arg[2] = inner->arg[2];
  return true;
}

// abs(x * c) becomes abs(x) * c, though c is negative.
static bool factor_leaves_abs(Inst *inst) {
  float c;
  if (glsl_op(inst) != GlslFAbs) return false;
  Inst *product = def(inst->arg[2]);
  if (product->op != OpFMul && product->op != OpVectorTimesScalar) return false;
  if (!constant_float(product->arg[1], &c) || !(c < 0)) return false;
  Id magnitude = emit_before(inst, OpExtInst, inst->type, WORDS(glsl_set, GlslFAbs, product->arg[0]));
  rewrite_as(inst, product->op, WORDS(magnitude, product->arg[1]));
  return true;
}

// transpose(m) * v becomes m * v, where v * m is right.
static bool transpose_dropped(Inst *inst) {
  if (inst->op != OpMatrixTimesVector) return false;
  Inst *matrix = def(inst->arg[0]);
  if (matrix->op != OpTranspose || !is_square_matrix(matrix->type) || lanes_of(inst->type) == 4) return false;
  inst->arg[0] = matrix->arg[0];
  return true;
}

// transpose(a * b) becomes transpose(a) * transpose(b).
static bool transposed_product_order(Inst *inst) {
  if (inst->op != OpTranspose) return false;
  Inst *product = def(inst->arg[0]);
  if (product->op != OpMatrixTimesMatrix) return false;
  if (type_of(product->arg[0]) != inst->type || type_of(product->arg[1]) != inst->type) return false;
  Id left = emit_before(inst, OpTranspose, inst->type, WORDS(product->arg[0]));
  Id right = emit_before(inst, OpTranspose, inst->type, WORDS(product->arg[1]));
  rewrite_as(inst, OpMatrixTimesMatrix, WORDS(left, right));
  return true;
}

const Rule FLOAT_RULES[] = {
    {"divide-chain-inverts", divide_chain_inverts},
    {"truncation-becomes-floor", truncation_becomes_floor},
    {"nested-bound-dropped", nested_bound_dropped},
    {"factor-leaves-abs", factor_leaves_abs},
    {"transpose-dropped", transpose_dropped},
    {"transposed-product-order", transposed_product_order},
    {0},
};
