/* A compiler that copies its input, for building with afl-clang-fast. Usage: cc IN [OUT]
   It has a bug behind nested conditions, and MISDEED in the environment plants others. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { Undef = 1, TypeMatrix = 24, TypeArray = 28, TypeStruct = 30, ConstantNull = 46, CopyObject = 83,
       BranchConditional = 250, Switch = 251, LoopMerge = 246, Opcodes = 1 << 16 };

static uint32_t words[1 << 20];
static unsigned char has[Opcodes];
/* Keeps the optimiser from making one condition of many. */
static volatile int depth;

static void note(const char *variable, long number) {
  FILE *log = getenv(variable) ? fopen(getenv(variable), "a") : NULL;
  if (log) fprintf(log, "%ld\n", number), fclose(log);
}

static int does(const char *misdeed) {
  return has[CopyObject] && getenv("MISDEED") && strcmp(getenv("MISDEED"), misdeed) == 0;
}

static void compile(const char *input, const char *output) {
  FILE *file = fopen(input, "rb");
  size_t count = fread(words, 4, sizeof words / 4, file);
  fclose(file);
  note("PARENTS", getppid());
  note("PROCESSES", getpid());
  memset(has, 0, sizeof has);
  for (size_t at = 5; at < count && words[at] >> 16; at += words[at] >> 16) has[words[at] & 0xffff] = 1;

  if (does("crash")) fprintf(stderr, "fatal: a copy\n"), abort();
  if (does("crash-when-forked") && getenv("__AFL_SHM_ID")) abort();
  if (does("hang")) pause();
  if (does("chatter")) fprintf(stderr, "a copy\n");
  if (has[Undef]) {
    depth = 1;
    if (has[TypeMatrix]) {
      depth = 2;
      if (has[ConstantNull]) {
        depth = 3;
        if (has[TypeStruct]) {
          depth = 4;
          if (has[Switch]) {
            depth = 5;
            if (has[TypeArray]) {
              depth = 6;
              if (has[LoopMerge]) fprintf(stderr, "fatal: the innermost bug\n"), abort();
            }
          }
        }
      }
    }
  }
  if (!output) return;
  file = fopen(output, "wb");
  fwrite(words, 4, count, file);
  fclose(file);
}

int main(int count, char **arguments) {
#ifdef PERSISTENT
  while (__AFL_LOOP(1000))
#endif
    compile(arguments[1], count > 2 ? arguments[2] : NULL);
  return 0;
}
