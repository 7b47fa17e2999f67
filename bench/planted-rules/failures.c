// Rules that end the program, and rules that make an invalid module.
#include <stdio.h>
#include <stdlib.h>

#include "module.h"

static bool fail_assertion(const char *place, const char *condition) {
  fprintf(stderr, "planted-cc: %s: Assertion `%s' failed.\n", place, condition);
  abort();
}

static Inst *volatile missing;

static bool assert_empty_bit_field(Inst *inst) {
  uint64_t count;
  if (inst->op != OpBitFieldInsert || !constant_bits(inst->arg[3], &count) || count) return false;
  return fail_assertion("lower_bits.c:212: field_mask", "count > 0");
}

static bool assert_nested_array_store(Inst *inst) {
  if (inst->op != OpStore) return false;
  Inst *type = def(type_of(inst->arg[1]));
  if (type->op != OpTypeArray || def(type->arg[0])->op != OpTypeArray || def(inst->arg[1])->op != OpLoad) return false;
  return fail_assertion("split_copies.c:87: split_array_copy", "is_leaf(element)");
}

static bool segv_oblong_outer_product(Inst *inst) {
  return inst->op == OpOuterProduct && !is_square_matrix(inst->type) && missing->op;
}

static bool segv_matrix_phi(Inst *inst) {
  return inst->op == OpPhi && def(inst->type)->op == OpTypeMatrix && inst->count >= 2 * 3 && missing->count;
}

static bool error_vector_wide_multiply(Inst *inst) {
  if ((inst->op != OpSMulExtended && inst->op != OpUMulExtended) || lanes_of(type_of(inst->arg[0])) == 1) return false;
  fprintf(stderr, "planted-cc: error: no register pair is left for the product %%%u\n", inst->id);
  exit(1);
}

// The scalar is not made a vector first.
static bool invalid_scalar_factor(Inst *inst) {
  float c;
  if (inst->op != OpVectorTimesScalar || !constant_float(inst->arg[1], &c) || c != -1) return false;
  inst->op = OpFMul;
  return true;
}

// A switch of three cases, whose default shares its block with one, is rebuilt without its merge instruction.
static bool invalid_switch_without_merge(Inst *inst) {
  if (inst->op != OpSwitch || inst->previous->op != OpSelectionMerge) return false;
  if (width_of(type_of(inst->arg[0])) > 32 || inst->count != 2 + 2 * 3 || inst->arg[1] == inst->previous->arg[0]) return false;
  for (uint32_t i = 3; i < inst->count; i += 2) {
    if (inst->arg[i] != inst->arg[1]) continue;
    delete_instruction(inst->previous);
    return true;
  }
  return false;
}

const Rule ABORTING_RULES[] = {
    {"assert-empty-bit-field", assert_empty_bit_field},
    {"assert-nested-array-store", assert_nested_array_store},
    {"segv-oblong-outer-product", segv_oblong_outer_product},
    {"segv-matrix-phi", segv_matrix_phi},
    {"error-vector-wide-multiply", error_vector_wide_multiply},
    {0},
};

const Rule INVALID_RULES[] = {
    {"invalid-scalar-factor", invalid_scalar_factor},
    {"invalid-switch-without-merge", invalid_switch_without_merge},
    {0},
};
