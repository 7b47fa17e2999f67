// Wrong folds of shuffles, insertions and extractions.
#include "module.h"

static bool is_swizzle(const Inst *inst) {
  if (inst->op != OpVectorShuffle || type_of(inst->arg[0]) != inst->type) return false;
  for (uint32_t i = 2; i < inst->count; i++)
    if (inst->arg[i] >= lanes_of(inst->type)) return false;
  return true;
}

// Two swizzles are composed in the wrong order.
static bool swizzles_compose_backwards(Inst *inst) {
  if (!is_swizzle(inst) || !is_swizzle(def(inst->arg[0]))) return false;
  Inst *inner = def(inst->arg[0]);
  uint32_t args[inst->count];
  bool order_matters = false;
  args[0] = args[1] = inner->arg[0];
  for (uint32_t i = 2; i < inst->count; i++) {
    args[i] = inst->arg[2 + inner->arg[i]];
    order_matters |= args[i] != inner->arg[2 + inst->arg[i]];
  }
  if (order_matters) rewrite_as(inst, OpVectorShuffle, inst->count, args);
  return order_matters;
}

// An extraction takes an inserted object if only their first indices agree.
static bool extract_matches_first_index(Inst *inst) {
  if (inst->op != OpCompositeExtract || inst->count != 3) return false;
  Inst *insert = def(inst->arg[0]);
  if (insert->op != OpCompositeInsert || insert->count != 4 || type_of(insert->arg[0]) != inst->type) return false;
  if (!width_of(inst->type) || insert->arg[2] != inst->arg[1] || insert->arg[3] == inst->arg[2]) return false;
  replace_by(inst, insert->arg[0]);
  return true;
}

// A vector that is built from the lanes of another is taken for it, in whatever order they come.
static bool construct_ignores_order(Inst *inst) {
  if (inst->op != OpCompositeConstruct || lanes_of(inst->type) < 3) return false;
  Id source = 0;
  bool is_reordered = false;
  for (uint32_t i = 0; i < inst->count; i++) {
    Inst *part = def(inst->arg[i]);
    if (part->op != OpCompositeExtract || part->count != 2 || (source && part->arg[0] != source)) return false;
    source = part->arg[0];
    is_reordered |= part->arg[1] != i;
  }
  if (!is_reordered || type_of(source) != inst->type) return false;
  replace_by(inst, source);
  return true;
}

const Rule COMPOSITE_RULES[] = {
    {"swizzles-compose-backwards", swizzles_compose_backwards},
    {"extract-matches-first-index", extract_matches_first_index},
    {"construct-ignores-order", construct_ignores_order},
    {0},
};
