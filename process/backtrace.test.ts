import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAnyRunning, until } from '../test-support/campaigns.ts';
import { scratchFolder } from '../test-support/cli.ts';
import { requireTool } from '../test-support/spirv-tools.ts';
import { backtraceOf } from './backtrace.ts';

const SOURCE = String.raw`#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
void first(void) { abort(); }
void SECOND(void) { *(volatile int *)0 = 0; }
int main(int count, char **words) {
  FILE *log = fopen("parents", "a");
  fprintf(log, "%d\n", getppid()), fclose(log);
  log = fopen("words", "w");
  for (int at = 2; at < count; at++) fprintf(log, "%s|", words[at]);
  fprintf(log, "%s", getenv("LD_NOTE") ? getenv("LD_NOTE") : ""), fclose(log);
  puts("#0  not_a_frame ()"), fflush(stdout);
  if (!strcmp(words[1], "first")) first();
  if (!strcmp(words[1], "second")) SECOND();
  if (!strcmp(words[1], "hang")) pause();
}`;

function setUp() {
  requireTool('gdb');
  const cwd = join(scratchFolder(), 'it\'s "a" $folder');
  mkdirSync(cwd);
  const program = join(cwd, 'tool');
  writeFileSync(`${program}.c`, SOURCE);
  const build = (name) => execFileSync(requireTool('cc'), ['-g', `-DSECOND=${name}`, '-o', program, `${program}.c`]);
  build('second');
  const functionsOf = async (command, options = {}) =>
    (await backtraceOf(command, { cwd, ...options })).join('\n').match(/\b(first|second|renamed|main|not_a_frame) \(/g);
  return { cwd, program, build, functionsOf, logged: (name) => readFileSync(join(cwd, name), 'utf8') };
}

test('one debugger traces many calls, and each gets its own frames', async () => {
  const { program, functionsOf, logged } = setUp();
  const traces = [];
  for (const deed of ['first', 'second', 'nothing', 'second', 'first']) traces.push(await functionsOf([program, deed]));
  const [first, second] = ['first (', 'second ('].map((name) => [name, 'main (']);
  expect(traces).toEqual([first, second, null, second, first]);
  expect(new Set(logged('parents').trim().split('\n')).size).toBe(1);
});

test('calls at the same time do not share one', async () => {
  const { program, functionsOf } = setUp();
  await functionsOf([program, 'first']);
  const traces = await Promise.all(['first', 'second'].map((deed) => functionsOf([program, deed])));
  expect(traces.map(([innermost]) => innermost)).toEqual(['first (', 'second (']);
});

test("every call gets its arguments and the loader's variables as they are", async () => {
  const { program, functionsOf, logged } = setUp();
  for (const last of ['&', '\\', 'é']) {
    const words = ['', "it's", '$HOME *', 'two\nquit\n', '>file', last];
    expect(await functionsOf([program, 'first', ...words], { env: { LD_NOTE: 'a b' } })).toContain('first (');
    expect(logged('words')).toBe(`${words.join('|')}|a b`);
  }
});

test('a program that executes another is started afresh each time', async () => {
  const { program, functionsOf } = setUp();
  for (const deed of ['first', 'second', 'first'])
    expect(await functionsOf([requireTool('env'), program, deed])).toEqual([`${deed} (`, 'main (']);
});

test('a rebuilt program has its new symbols', async () => {
  const { program, build, functionsOf } = setUp();
  expect(await functionsOf([program, 'second'])).toContain('second (');
  build('renamed');
  expect(await functionsOf([program, 'second'])).toContain('renamed (');
});

test('the signal ends the program, and the next call gets another debugger', async () => {
  const { cwd, program, functionsOf } = setUp();
  const stop = new AbortController();
  const hanging = functionsOf([program, 'hang'], { signal: stop.signal });
  await until(() => existsSync(join(cwd, 'words')));
  stop.abort(new Error('stopped'));
  await expect(hanging).rejects.toThrow('stopped');
  await until(() => !isAnyRunning(program));
  expect(await functionsOf([program, 'first'])).toContain('first (');
});
