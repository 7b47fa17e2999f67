// A compiler that copies its input, but for the wrong rules that are switched on.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "module.h"

enum { MOST_RULES = 128, EXIT_USAGE = 2 };

// Rules that end the program come first, so that their triggers are in the input and not in another rule's output.
static const Rule *const GROUPS[] = {ABORTING_RULES,  INVALID_RULES, INTEGER_RULES, FLOAT_RULES,
                                     COMPOSITE_RULES, CONTROL_RULES, MEMORY_RULES};

static Rule rules[MOST_RULES];
static bool is_off[MOST_RULES];
static size_t rule_count;
static int fired_file = -1;
static const char *volatile running_rule;

static void refuse(const char *problem, const char *subject) {
  fprintf(stderr, "planted-cc: %s%s\n", problem, subject);
  exit(EXIT_USAGE);
}

static void note_fired(void) {
  const char *name = running_rule;
  if (name && fired_file >= 0 && (write(fired_file, name, strlen(name)) < 0 || write(fired_file, "\n", 1) < 0))
    _exit(EXIT_USAGE);
}

static void note_fired_and_die(int number) {
  note_fired();
  signal(number, SIG_DFL);
  raise(number);
}

static void choose_rules(char *names) {
  memset(is_off, true, sizeof is_off);
  for (char *name = strtok(names, ","); name; name = strtok(NULL, ",")) {
    size_t i = 0;
    while (i < rule_count && strcmp(rules[i].name, name)) i++;
    if (i == rule_count) refuse("there is no rule ", name);
    is_off[i] = false;
  }
}

static void open_fired_file(const char *path) {
  fired_file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (fired_file < 0) refuse("cannot write ", path);
  signal(SIGSEGV, note_fired_and_die);
  signal(SIGABRT, note_fired_and_die);
  atexit(note_fired);
}

static void read_module(const char *path) {
  FILE *file = fopen(path, "rb");
  long size = file && !fseek(file, 0, SEEK_END) ? ftell(file) : -1;
  uint32_t *words = size < 0 ? NULL : malloc(size + 1);
  if (!words || fseek(file, 0, SEEK_SET) || fread(words, 1, size, file) != (size_t)size) refuse("cannot read ", path);
  if (size % 4 || !parse_module(words, size / 4)) refuse("this is not a SPIR-V module: ", path);
}

static void run_rule(const Rule *rule) {
  bool fired = false;
  running_rule = rule->name;
  for (Inst *inst = first_instruction, *next; inst; inst = next) {
    next = inst->next;
    if (!inst->edited && !inst->pinned && has_spare_ids() && rule->rewrite(inst)) fired = inst->edited = true;
  }
  if (fired) note_fired();
  running_rule = NULL;
}

int main(int count, char **words) {
  for (size_t group = 0; group < sizeof GROUPS / sizeof *GROUPS; group++)
    for (const Rule *rule = GROUPS[group]; rule->name; rule++) rules[rule_count++] = *rule;
  if (count == 2 && !strcmp(words[1], "--list")) {
    for (size_t i = 0; i < rule_count; i++) puts(rules[i].name);
    return 0;
  }
  const char *paths[2];
  int path_count = 0;
  for (int i = 1; i < count; i++) {
    if (!strncmp(words[i], "--rules=", 8)) choose_rules(words[i] + 8);
    else if (!strncmp(words[i], "--fired=", 8)) open_fired_file(words[i] + 8);
    else if (!strncmp(words[i], "--", 2) || path_count == 2) refuse("unexpected argument ", words[i]);
    else paths[path_count++] = words[i];
  }
  if (path_count < 2) refuse("usage: ", "[--rules=a,b,c] [--fired=FILE] IN.spv OUT.spv, or --list");
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  read_module(paths[0]);
  for (size_t i = 0; i < rule_count; i++)
    if (!is_off[i]) run_rule(&rules[i]);
  if (!write_module(paths[1])) refuse("cannot write ", paths[1]);
  return 0;
}
