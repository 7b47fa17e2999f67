// Builds a compiler with narrow bugs planted in it, so that a campaign can be scored against known answers.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { packagePath } from '../../files/package-root.ts';
import { coreGrammar, extendedGrammar, type InstructionSpec } from '../../spirv/grammar.ts';

function specsOf(grammar = coreGrammar): InstructionSpec[] {
  return grammar.opcodes.flatMap((opcode) => grammar.instruction(opcode) ?? []);
}

/** The opcodes by name, and the case labels of those that have a result or a type. */
function opcodesHeader(): string {
  const core = specsOf();
  const labels = (specs: InstructionSpec[]): string => specs.map(({ opcode }) => `case ${opcode}:`).join(' ');
  return [
    ...core.map(({ names, opcode }) => `#define ${names[0]} ${opcode}`),
    ...specsOf(extendedGrammar('GLSL.std.450')).map(({ names, opcode }) => `#define Glsl${names[0]} ${opcode}`),
    `#define CASES_WITH_TYPE ${labels(core.filter(({ hasType }) => hasType))}`,
    `#define CASES_WITH_RESULT ${labels(core.filter(({ hasResult }) => hasResult))}`,
    '',
  ].join('\n');
}

/** Answers the program's path. */
export function buildPlantedCompiler(folder: string): string {
  const home = packagePath('bench', 'planted-rules');
  const sources = readdirSync(home).flatMap((name) => (name.endsWith('.c') ? join(home, name) : []));
  const program = resolve(folder, 'planted-cc');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'opcodes.h'), opcodesHeader());
  // With no symbols, a silent crash says nothing about its rule even to a debugger.
  execFileSync('cc', ['-std=gnu11', '-O1', '-s', '-Wall', '-I', folder, '-o', program, ...sources]);
  return program;
}

export function plantedRules(program: string): string[] {
  return execFileSync(program, ['--list'], { encoding: 'utf8' }).trim().split('\n');
}
