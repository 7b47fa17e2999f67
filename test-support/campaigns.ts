// Campaigns on one tiny seed, against compilers with planted bugs.
import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { type FindingRecord, listFindings, readRecord } from '../campaign/findings/record.ts';
import type { Summary } from '../campaign/report/summary.ts';
import { binary, scratchFolder } from './cli.ts';
import { requireTool } from './spirv-tools.ts';

const TINY_SEED = `; Version: 1.0
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %colour
OpExecutionMode %main OriginUpperLeft
OpDecorate %colour Location 0
%void = OpTypeVoid
%action = OpTypeFunction %void
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%pointer = OpTypePointer Output %vec4
%colour = OpVariable %pointer Output
%half = OpConstant %float 0.5
%grey = OpConstantComposite %vec4 %half %half %half %half
%main = OpFunction %void None %action
%entry = OpLabel
%sum = OpFAdd %vec4 %grey %grey
OpStore %colour %sum
OpReturn
OpFunctionEnd
`;

/** A pattern in the disassembly, and the shell commands that it sets off. `$$` and `$size` differ from hit to hit. */
export type PlantedBug = readonly [trigger: string, effect: string];

const complain = (text: string): string => `echo "${text}" >&2`;

export const TEN_BUGS: readonly PlantedBug[] = [
  [
    'OpTypeMatrix',
    `${complain("cc: /src/b$$/lower.cpp:$size: void lower(Node*): Assertion \\`rank < 3' failed.")}; kill -ABRT $$`,
  ],
  [
    'OpTypeArray',
    `${complain("cc: /src/b$$/fold.cpp:$size: int fold(Node*): Assertion \\`rank < 3' failed.")}; kill -ABRT $$`,
  ],
  [
    'OpTypeStruct',
    `${complain('==$$==ERROR: AddressSanitizer: heap-use-after-free on address 0x6020$$ at pc 0x55$size')}; ${complain('    #0 0x55$$ in Layout::of(Type const&) /src/layout.cpp:$size')}; exit 1`,
  ],
  ['OpUndef', `${complain('LLVM ERROR: Cannot select: 0x7f$$: v4f32 = undef t$size')}; kill -ABRT $$`],
  ['OpConstantNull', `${complain("error: no register for %$size in function 'blend_$$'")}; exit 1`],
  ['OpCopyObject', `${complain('$1:$size: error: copy of tmp_$$ is never defined')}; exit 2`],
  ['OpBranchConditional', `${complain('fatal: block $size has no dominator (node at 0xdead$$)')}; kill -SEGV $$`],
  ['Private', 'kill -SEGV $$'],
  ['OpTypePointer Function', 'head -c 102 "$1" > "$2"; exit 0'],
  [
    'OpBranch ',
    `${complain('warning: slow path $$')}; ${complain('internal error: edge $size -> $$ is critical')}; exit 3`,
  ],
];

/** The kinds that set off `TEN_BUGS`, a few to a variant. */
export const TEN_BUG_FLAGS = [
  '--only',
  'add_type_matrix,add_type_array,add_type_struct,add_global_undef,add_constant_null,add_synonym,add_dead_block,add_global_variable,add_local_variable,split_block',
  '--length',
  '2',
];

/** A compiler that copies its input, unless a bug is set off. */
export function writeCompiler(folder: string, bugs: readonly PlantedBug[], name = 'cc'): void {
  const cases = bugs.map(([trigger, effect]) => `  *'${trigger}'*) ${effect} ;;`);
  const script = [
    '#!/bin/sh',
    'ulimit -c 0',
    `text=$('${requireTool('spirv-dis')}' "$1")`,
    `size=$\{#text}`,
    'case $text in',
    ...cases,
    'esac',
    'exec cp "$1" "$2"',
  ];
  writeFileSync(join(folder, name), `${script.join('\n')}\n`, { mode: 0o755 });
}

export const PLANTED_TARGET = 'cmd:./cc {in} {out}';
export const PLANTED_CAMPAIGN = ['campaign', '--target', PLANTED_TARGET, '--corpus', 'seeds', '--seed', '1'];

/** Holds `seeds/` and the compiler `cc`. */
export function plantedFolder(bugs: readonly PlantedBug[], folder = scratchFolder()): string {
  mkdirSync(join(folder, 'seeds'));
  writeFileSync(join(folder, 'seeds', 'tiny.spvasm'), TINY_SEED);
  writeCompiler(folder, bugs);
  return folder;
}

export function summaryIn(out: string): Summary {
  return JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8'));
}

export function findingsIn(out: string): (FindingRecord & { folder: string })[] {
  return listFindings(out).map((folder) => ({ ...readRecord(folder), folder }));
}

/** How many runs are on disk. */
export function savedRuns(out: string): number {
  const path = join(out, 'state', 'campaign.json');
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).content.ledger.runs : -1;
}

interface Background {
  readonly child: ChildProcess;
  readonly ended: Promise<number | null>;
  output(): string;
}

/** A program that is killed when the test ends. */
export function inBackground(
  cwd: string,
  [program, ...args]: readonly string[],
  env: NodeJS.ProcessEnv = {},
): Background {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => {
      output += chunk;
    });
  const ended = new Promise<number | null>((resolve) => child.on('close', resolve));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
  });
  return { child, ended, output: () => output };
}

export function startSpvmorph(cwd: string, args: readonly string[], env?: NodeJS.ProcessEnv): Background {
  return inBackground(cwd, [process.execPath, binary, ...args], env);
}

export function until(condition: () => unknown): Promise<unknown> {
  return vi.waitUntil(condition, { timeout: 90_000, interval: 25 });
}

/** Whether any process has this text in its command line. */
export function isAnyRunning(text: string): boolean {
  return readdirSync('/proc').some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').includes(text);
    } catch {
      return false;
    }
  });
}

/** The text of every file in a folder, and of what is packed in base 64 inside them. */
export function everythingIn(folder: string): string {
  const unfold = (text: string): string =>
    [text, ...(text.match(/[\w+/]{16,}=*/g) ?? []).map((run) => Buffer.from(run, 'base64').toString('latin1'))].join();
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .map((entry) => (entry.isFile() ? unfold(readFileSync(join(entry.parentPath, entry.name), 'latin1')) : entry.name))
    .join();
}
