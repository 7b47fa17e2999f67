// A module as a list of instructions, with the questions and edits that rules need.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "opcodes.h"

typedef uint32_t Id;

typedef struct Inst {
  uint32_t op;
  Id type, id;
  // What follows the result id.
  uint32_t *arg, count;
  // Its block's label, if it is in one.
  Id block;
  // A rule made or changed it, so no other rule starts from it.
  bool edited;
  // It has a decoration that only some opcodes may have, so no rule starts from it.
  bool pinned;
  struct Inst *previous, *next;
} Inst;

typedef struct {
  const char *name;
  // Answers whether it fired at this instruction.
  bool (*rewrite)(Inst *);
} Rule;

// Each ends with a rule that has no name.
extern const Rule ABORTING_RULES[], INVALID_RULES[], INTEGER_RULES[], FLOAT_RULES[], COMPOSITE_RULES[], CONTROL_RULES[],
    MEMORY_RULES[];

// A list of words, as its length and its address.
#define WORDS(...) sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t), (uint32_t[]){__VA_ARGS__}

// module.c
extern Inst *first_instruction;
// Zero if the module does not import GLSL.std.450.
extern Id glsl_set;
bool parse_module(uint32_t *words, size_t count);
bool write_module(const char *path);
bool has_spare_ids(void);
// Never null: an unknown id gives an OpNop.
Inst *def(Id id);
void rewrite_as(Inst *inst, uint32_t op, size_t count, const uint32_t *args);
Id emit_before(Inst *place, uint32_t op, Id type, size_t count, const uint32_t *args);
Id emit_global(uint32_t op, Id type, size_t count, const uint32_t *args);
void move_before(Inst *inst, Inst *place);
void delete_instruction(Inst *inst);
// Where a use cannot be told from a literal, the instruction stays as a copy of the value.
void replace_by(Inst *inst, Id value);

// values.c
Id type_of(Id value);
// Zero for what is no number or vector of numbers.
uint32_t width_of(Id type);
uint32_t lanes_of(Id type);
bool is_square_matrix(Id type);
uint64_t mask_of(Id type);
bool is_negative(uint64_t bits, Id type);
bool lane_bits(Id constant, uint32_t lane, uint64_t *bits);
// Both read a scalar constant, or a vector of equal ones.
bool constant_bits(Id constant, uint64_t *bits);
bool constant_float(Id constant, float *value);
Id integer_constant(Id type, uint64_t bits);
// The GLSL.std.450 opcode, or zero.
uint32_t glsl_op(const Inst *inst);
