// Types and constants.
#include <string.h>

#include "module.h"

Id type_of(Id value) { return def(value)->type; }

static Inst *scalar_type(Id type) { return def(type)->op == OpTypeVector ? def(def(type)->arg[0]) : def(type); }

uint32_t width_of(Id type) {
  Inst *scalar = scalar_type(type);
  return scalar->op == OpTypeInt || scalar->op == OpTypeFloat ? scalar->arg[0] : 0;
}

uint32_t lanes_of(Id type) { return def(type)->op == OpTypeVector ? def(type)->arg[1] : 1; }

bool is_square_matrix(Id type) {
  return def(type)->op == OpTypeMatrix && def(type)->arg[1] == lanes_of(def(type)->arg[0]);
}

uint64_t mask_of(Id type) { return width_of(type) >= 64 ? UINT64_MAX : (1ull << width_of(type)) - 1; }

bool is_negative(uint64_t bits, Id type) { return bits > mask_of(type) >> 1; }

bool lane_bits(Id constant, uint32_t lane, uint64_t *bits) {
  Inst *inst = def(constant);
  if (!width_of(inst->type)) return false;
  if (inst->op == OpConstantComposite) return lane_bits(inst->arg[lane], 0, bits);
  if (inst->op == OpConstantNull) *bits = 0;
  else if (inst->op != OpConstant) return false;
  else *bits = (inst->arg[0] | (inst->count > 1 ? (uint64_t)inst->arg[1] << 32 : 0)) & mask_of(inst->type);
  return true;
}

bool constant_bits(Id constant, uint64_t *bits) {
  uint64_t other;
  if (!lane_bits(constant, 0, bits)) return false;
  for (uint32_t lane = 1; lane < lanes_of(type_of(constant)); lane++)
    if (!lane_bits(constant, lane, &other) || other != *bits) return false;
  return true;
}

bool constant_float(Id constant, float *value) {
  uint64_t bits;
  if (width_of(type_of(constant)) != 32 || !constant_bits(constant, &bits)) return false;
  memcpy(value, &(uint32_t){bits}, sizeof *value);
  return true;
}

Id integer_constant(Id type, uint64_t bits) {
  Inst *scalar = scalar_type(type);
  bits &= mask_of(type);
  if (scalar->arg[1] && is_negative(bits, type)) bits |= ~mask_of(type);
  Id lane = emit_global(OpConstant, scalar->id, width_of(type) > 32 ? 2 : 1, (uint32_t[]){bits, bits >> 32});
  if (scalar->id == type) return lane;
  Id lanes[lanes_of(type)];
  for (uint32_t i = 0; i < lanes_of(type); i++) lanes[i] = lane;
  return emit_global(OpConstantComposite, type, lanes_of(type), lanes);
}

uint32_t glsl_op(const Inst *inst) { return inst->op == OpExtInst && inst->arg[0] == glsl_set ? inst->arg[1] : 0; }
