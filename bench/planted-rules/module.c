// Reading, editing and writing the list of instructions.
#include "module.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC = 0x07230203, HEADER_WORDS = 5, BOUND = 3, LARGEST_BOUND = 0x3fffff, SPARE_IDS = 8 };
enum { RELAXED_PRECISION = 0, NO_CONTRACTION = 42 };

Inst *first_instruction;
Id glsl_set;
static uint32_t header[HEADER_WORDS];
static Inst **definitions, *first_function, nothing;

static bool has_type(uint32_t op) {
  switch (op) { CASES_WITH_TYPE return true; }
  return false;
}

static bool has_result(uint32_t op) {
  switch (op) { CASES_WITH_RESULT return true; }
  return false;
}

Inst *def(Id id) { return id <= LARGEST_BOUND && definitions[id] ? definitions[id] : &nothing; }

bool has_spare_ids(void) { return header[BOUND] < LARGEST_BOUND - SPARE_IDS; }

static void pin_decorated(void) {
  for (Inst *inst = first_instruction; inst && inst != first_function; inst = inst->next) {
    bool decorates = inst->op == OpDecorate || inst->op == OpDecorateId || inst->op == OpDecorateString;
    if (decorates && inst->count > 1 && inst->arg[1] != RELAXED_PRECISION && inst->arg[1] != NO_CONTRACTION)
      def(inst->arg[0])->pinned = true;
    if (inst->op == OpGroupDecorate)
      for (uint32_t i = 1; i < inst->count; i++) def(inst->arg[i])->pinned = true;
  }
}

bool parse_module(uint32_t *words, size_t count) {
  if (count >= HEADER_WORDS && words[0] == __builtin_bswap32(MAGIC))
    for (size_t i = 0; i < count; i++) words[i] = __builtin_bswap32(words[i]);
  if (count < HEADER_WORDS || words[0] != MAGIC) return false;
  memcpy(header, words, sizeof header);
  definitions = calloc(LARGEST_BOUND + 1, sizeof *definitions);
  Inst *last = NULL;
  Id block = 0;
  for (size_t at = HEADER_WORDS, length; at < count; at += length) {
    Inst *inst = calloc(1, sizeof *inst);
    inst->op = words[at] & 0xffff;
    length = words[at] >> 16;
    size_t lead = 1 + has_type(inst->op) + has_result(inst->op);
    if (length < lead || at + length > count) return false;
    if (has_type(inst->op)) inst->type = words[at + 1];
    if (has_result(inst->op)) inst->id = words[at + lead - 1];
    if (inst->id > LARGEST_BOUND) return false;
    if (inst->id) definitions[inst->id] = inst;
    inst->arg = words + at + lead;
    inst->count = length - lead;
    if (inst->op == OpLabel || inst->op == OpFunctionEnd) block = inst->id;
    inst->block = block;
    if (inst->op == OpFunction && !first_function) first_function = inst;
    if (inst->op == OpExtInstImport && inst->count == 4 && !memcmp(inst->arg, "GLSL.std.450", 13)) glsl_set = inst->id;
    inst->previous = last;
    *(last ? &last->next : &first_instruction) = inst;
    last = inst;
  }
  pin_decorated();
  return true;
}

bool write_module(const char *path) {
  FILE *file = fopen(path, "wb");
  if (!file) return false;
  fwrite(header, sizeof header, 1, file);
  for (Inst *inst = first_instruction; inst; inst = inst->next) {
    uint32_t lead[3], length = 1;
    if (has_type(inst->op)) lead[length++] = inst->type;
    if (has_result(inst->op)) lead[length++] = inst->id;
    lead[0] = (length + inst->count) << 16 | inst->op;
    fwrite(lead, sizeof *lead, length, file);
    fwrite(inst->arg, sizeof *inst->arg, inst->count, file);
  }
  bool failed = ferror(file);
  return !fclose(file) && !failed;
}

void rewrite_as(Inst *inst, uint32_t op, size_t count, const uint32_t *args) {
  inst->op = op;
  inst->arg = memcpy(malloc(count * sizeof *args), args, count * sizeof *args);
  inst->count = count;
  inst->edited = true;
}

// The first instruction is a capability, and the last ends a function, so whatever is edited has two neighbours.
static void link_before(Inst *inst, Inst *place) {
  inst->block = place->block;
  inst->previous = place->previous;
  inst->next = place;
  place->previous = place->previous->next = inst;
}

static void unlink_instruction(Inst *inst) {
  inst->previous->next = inst->next;
  inst->next->previous = inst->previous;
  inst->edited = true;
}

Id emit_before(Inst *place, uint32_t op, Id type, size_t count, const uint32_t *args) {
  Inst *inst = calloc(1, sizeof *inst);
  rewrite_as(inst, op, count, args);
  inst->type = type;
  inst->id = header[BOUND]++;
  definitions[inst->id] = inst;
  link_before(inst, place);
  return inst->id;
}

Id emit_global(uint32_t op, Id type, size_t count, const uint32_t *args) {
  return emit_before(first_function, op, type, count, args);
}

void move_before(Inst *inst, Inst *place) {
  unlink_instruction(inst);
  link_before(inst, place);
}

void delete_instruction(Inst *inst) {
  for (Inst *note = first_instruction; inst->id && note != first_function; note = note->next)
    if ((note->op == OpName || note->op == OpDecorate) && note->arg[0] == inst->id) unlink_instruction(note);
  unlink_instruction(inst);
}

// Whether this operand is an id for which any value of the same type will do.
static bool takes_any_value(const Inst *user, uint32_t index) {
  switch (user->op) {
    case OpConvertFToU ... OpBitcast:
    case OpSNegate ... OpBitCount:
    case OpCompositeConstruct:
    case OpCopyObject:
    case OpFunctionCall:
    case OpPhi:
    case OpReturnValue: return true;
    case OpStore:
    case OpCompositeInsert:
    case OpVectorShuffle: return index < 2;
    case OpCompositeExtract:
    case OpBranchConditional:
    case OpSwitch: return index == 0;
    default: return glsl_op(user) && index >= 2;
  }
}

void replace_by(Inst *inst, Id value) {
  bool is_still_used = false;
  for (Inst *user = first_function; user; user = user->next)
    for (uint32_t i = 0; i < user->count; i++) {
      if (user->arg[i] != inst->id) continue;
      if (takes_any_value(user, i)) user->arg[i] = value;
      else is_still_used = true;
    }
  if (is_still_used) rewrite_as(inst, OpCopyObject, WORDS(value));
  else delete_instruction(inst);
}
