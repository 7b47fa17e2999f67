// Optimisations of loads and stores that overlook a call, an index or an atomic operation.
#include "module.h"

enum { PRIVATE_STORAGE = 6 };

static bool is_same_index(Id a, Id b) {
  uint64_t x, y;
  return a == b || (constant_bits(a, &x) && constant_bits(b, &y) && x == y);
}

static bool is_same_place(Id a, Id b) {
  Inst *x = def(a), *y = def(b);
  if (a == b) return true;
  if (x->op != OpAccessChain || y->op != OpAccessChain || x->count != y->count) return false;
  for (uint32_t i = 0; i < x->count; i++)
    if (!is_same_index(x->arg[i], y->arg[i])) return false;
  return true;
}

// Whether both point into one array, the first at a constant index and the second at a computed one.
static bool may_be_same_element(Id fixed, Id computed) {
  uint64_t index;
  Inst *x = def(fixed), *y = def(computed);
  return x->op == OpAccessChain && y->op == OpAccessChain && x->count == 2 && y->count == 2 && x->arg[0] == y->arg[0] &&
         constant_bits(x->arg[1], &index) && !constant_bits(y->arg[1], &index);
}

// The last store to this place in the block, if an instruction that the rule overlooks stands after it.
static Inst *store_before(Inst *inst, bool (*is_overlooked)(const Inst *, Id place)) {
  bool overlooked = false;
  for (Inst *before = inst->previous; before->op != OpLabel; before = before->previous) {
    if (before->op == OpStore && is_same_place(before->arg[0], inst->arg[0])) return overlooked ? before : NULL;
    overlooked |= is_overlooked(before, inst->arg[0]);
  }
  return NULL;
}

static bool forward_store(Inst *inst, bool (*is_overlooked)(const Inst *, Id place)) {
  if (inst->op != OpLoad || width_of(inst->type) != 32) return false;
  Inst *store = store_before(inst, is_overlooked);
  if (!store || type_of(store->arg[1]) != inst->type) return false;
  replace_by(inst, store->arg[1]);
  return true;
}

static bool calls_writer_of(const Inst *inst, Id place) {
  if (inst->op != OpFunctionCall || def(place)->op != OpVariable || def(place)->arg[0] != PRIVATE_STORAGE) return false;
  for (Inst *inner = def(inst->arg[0]); inner->op != OpFunctionEnd; inner = inner->next)
    if (inner->op == OpStore && inner->arg[0] == place) return true;
  return false;
}

static bool stores_by_index(const Inst *inst, Id place) {
  return inst->op == OpStore && may_be_same_element(place, inst->arg[0]);
}

static bool loads_by_index(const Inst *inst, Id place) {
  return inst->op == OpLoad && may_be_same_element(place, inst->arg[0]);
}

static bool forward_across_call(Inst *inst) { return forward_store(inst, calls_writer_of); }

static bool forward_across_index(Inst *inst) { return forward_store(inst, stores_by_index); }

static bool dead_store_across_index(Inst *inst) {
  Inst *earlier = inst->op == OpStore ? store_before(inst, loads_by_index) : NULL;
  if (earlier) delete_instruction(earlier);
  return earlier;
}

// An atomic operation is not seen to touch memory, so a store sinks past it.
static bool store_sinks_past_atomic(Inst *inst) {
  if (inst->op < OpAtomicExchange || inst->op > OpAtomicXor) return false;
  for (Inst *before = inst->previous; before->op != OpLabel; before = before->previous) {
    if (before->op == OpControlBarrier || before->op == OpMemoryBarrier) return false;
    if (before->op != OpStore || !is_same_place(before->arg[0], inst->arg[0])) continue;
    move_before(before, inst->next);
    return true;
  }
  return false;
}

static bool atomic_bound_unsigned(Inst *inst) {
  uint64_t c;
  if (inst->op != OpAtomicSMin && inst->op != OpAtomicSMax) return false;
  if (!constant_bits(inst->arg[3], &c) || !is_negative(c, inst->type)) return false;
  inst->op = inst->op == OpAtomicSMin ? OpAtomicUMin : OpAtomicUMax;
  return true;
}

const Rule MEMORY_RULES[] = {
    {"forward-across-call", forward_across_call},
    {"forward-across-index", forward_across_index},
    {"dead-store-across-index", dead_store_across_index},
    {"store-sinks-past-atomic", store_sinks_past_atomic},
    {"atomic-bound-unsigned", atomic_bound_unsigned},
    {0},
};
