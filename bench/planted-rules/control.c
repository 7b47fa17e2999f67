// Wrong rewrites of switches, phis and loops. None changes an edge, so the structure stays valid.
#include "module.h"

static bool has_case(const Inst *inst, uint32_t literal) {
  for (uint32_t i = 2; i < inst->count; i += 2)
    if (inst->arg[i] == literal) return true;
  return false;
}

// The label of a switch's first case is cut to 16 bits, if it is a small negative number.
static bool negative_case_truncated(Inst *inst) {
  if (inst->op != OpSwitch || inst->count < 4 || width_of(type_of(inst->arg[0])) != 32) return false;
  int32_t label = inst->arg[2];
  if (label > -2 || label < -128 || inst->arg[3] == inst->arg[1] || has_case(inst, label & 0xffff)) return false;
  inst->arg[2] &= 0xffff;
  return true;
}

static bool starts_from_constant(const Inst *phi) {
  uint64_t start;
  return phi->op == OpPhi && phi->count == 4 && (constant_bits(phi->arg[0], &start) || constant_bits(phi->arg[2], &start));
}

// Two phis that start from constants and then swap are assigned one after another, and not at once.
static bool phis_run_in_order(Inst *inst) {
  if (!starts_from_constant(inst)) return false;
  for (Inst *earlier = inst->previous; earlier->op != OpLabel; earlier = earlier->previous) {
    if (!starts_from_constant(earlier)) continue;
    for (uint32_t i = 0; i < inst->count; i += 2)
      for (uint32_t j = 0; inst->arg[i] == earlier->id && j < earlier->count; j += 2) {
        if (earlier->arg[j + 1] != inst->arg[i + 1] || earlier->arg[j] != inst->id) continue;
        inst->arg[i] = inst->id;
        return true;
      }
  }
  return false;
}

static bool is_loop_exit(const Inst *branch) {
  for (Inst *inst = branch->previous; inst->op != OpFunction; inst = inst->previous)
    if (inst->op == OpLoopMerge && inst->arg[0] == branch->arg[2]) return true;
  return false;
}

// A loop that counts down to a constant misses its last round.
static bool countdown_ends_early(Inst *inst) {
  uint64_t bound;
  if (inst->op != OpBranchConditional) return false;
  Inst *test = def(inst->arg[0]);
  if (test->op != OpSGreaterThanEqual && test->op != OpUGreaterThanEqual) return false;
  if (!constant_bits(test->arg[1], &bound) || !bound || !is_loop_exit(inst)) return false;
  Inst *place = inst;
  for (Inst *before = inst; before->op != OpLabel; before = before->previous)
    if (before->op == OpLoopMerge || before->op == OpSelectionMerge) place = before;
  uint32_t strict = test->op == OpSGreaterThanEqual ? OpSGreaterThan : OpUGreaterThan;
  inst->arg[0] = emit_before(place, strict, test->type, WORDS(test->arg[0], test->arg[1]));
  return true;
}

const Rule CONTROL_RULES[] = {
    {"negative-case-truncated", negative_case_truncated},
    {"phis-run-in-order", phis_run_in_order},
    {"countdown-ends-early", countdown_ends_early},
    {0},
};
