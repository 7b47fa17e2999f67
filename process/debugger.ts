// One gdb that traces crash after crash, as reading a compiler's symbols takes it far longer than a run does.
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { quote } from 'shlex';
import { ProcessGuard } from './guardian.ts';
import { watchLimits } from './limits.ts';
import type { ProgramOptions } from './run-program.ts';

/** Libraries' symbols are read only once the program has stopped. */
const SETTINGS = [
  'debuginfod enabled off',
  'auto-load off',
  'auto-solib-add off',
  'width 0',
  'height 0',
  'prompt',
  'confirm off',
  'print frame-arguments none',
];
const TRACING = [
  // No signature names a frame of the C library, and its debug information, where installed, doubles the time.
  'with debug-file-directory /nonexistent -- sharedlibrary /lib[cm]\\.so',
  'sharedlibrary',
  'backtrace 64',
  'kill',
];
const FRAME = /^#\d+ /;
/** In the table of inferiors, with its program. */
const CURRENT_INFERIOR = /^\* [^/]*(.*)/;
const END = 'spvmorph: traced';
/** A command of gdb is one line, so the shell gets a line break from this variable. */
const LINE_BREAK = 'SPVMORPH_LINE_BREAK';

const forShell = (word: string): string => quote(word).replaceAll('\n', `'"$${LINE_BREAK}"'`);
const forGdb = (path: string): string => `"${path.replace(/["\\]/g, '\\$&')}"`;

export class Debugger {
  isAlive = true;
  traces = 0;
  private readonly guard = new ProcessGuard();
  private readonly pid: number;
  private readonly commands: Socket;
  /** For each of the two inferiors, whether it holds the program. */
  private readonly isLoaded = [false, false];
  private lines: string[] = [];
  private finish: (() => void) | undefined;

  constructor(gdb: string, { cwd, env = {} }: Pick<ProgramOptions, 'cwd' | 'env'>) {
    // What the program preloads, and where it looks for libraries, may not suit gdb itself.
    const variables = Object.entries(env);
    const isForLoader = ([name]: readonly string[]): boolean => name.startsWith('LD_');
    const loading = variables.filter(isForLoader).map((pair) => `set environment ${pair.join('=')}`);
    const setUp = [
      ...SETTINGS.map((setting) => `set ${setting}`),
      ...loading,
      'add-inferior',
      'inferior 2',
      ...loading,
    ];
    const own = Object.fromEntries(variables.filter((pair) => !isForLoader(pair)));
    const child = spawn(gdb, ['-quiet', '-nx', ...setUp.flatMap((command) => ['-iex', command])], {
      cwd,
      env: { ...process.env, ...own, ...this.guard.env, SHELL: '/bin/sh', [LINE_BREAK]: '\n' },
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    this.pid = child.pid as number;
    if (child.pid !== undefined) this.guard.watch(child.pid);
    const close = (): void => this.close();
    // An idle one must not keep this process alive. During a trace, the time limit does.
    child.on('error', close).on('exit', close).unref();
    this.commands = (child.stdin as Socket).on('error', close).unref();
    createInterface((child.stdout as Socket).unref()).on('line', (line) => {
      if (line === END) this.finish?.();
      else if (FRAME.test(line) || CURRENT_INFERIOR.test(line)) this.lines.push(line);
    });
  }

  /** One at a time, and always of the same program. Passing a limit, or the signal, closes the debugger. */
  async trace([program, ...args]: readonly string[], { signal, ...limits }: ProgramOptions): Promise<string[]> {
    const close = (): void => this.close();
    const stopWatching = watchLimits(this.pid, limits, [], close);
    signal?.addEventListener('abort', close);
    this.lines = [];
    // A run drops its inferior's libraries. They are not read again if the other inferior still holds them.
    const inferior = this.traces++ % 2;
    const commands = [
      `inferior ${inferior + 1}`,
      ...(this.isLoaded[inferior] ? [] : [`file ${forGdb(program)}`]),
      'info inferiors',
      `run ${args.map(forShell).join(' ')} </dev/null >/dev/null 2>&1`,
      ...TRACING,
      'info inferiors',
      `echo \\n${END}\\n`,
    ];
    await new Promise<void>((resolve) => {
      this.finish = resolve;
      this.commands.write(`${commands.join('\n')}\n`);
    });
    stopWatching();
    signal?.removeEventListener('abort', close);
    // A program that executes another leaves that one in its inferior.
    const [before, after] = this.lines.flatMap((line) => CURRENT_INFERIOR.exec(line)?.[1].trimEnd() ?? []);
    this.isLoaded[inferior] = Boolean(before) && before === after;
    return this.lines.filter((line) => FRAME.test(line));
  }

  close(): void {
    if (!this.isAlive) return;
    this.isAlive = false;
    this.guard.killGroup();
    // gdb gives the program a process group of its own.
    this.guard.killStrays();
    this.finish?.();
  }
}
