// Runs glslang, and puts its complaints in terms of the user's files.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../files/input-error.ts';
import { fileError } from '../../files/system-error.ts';
import { findTool, missingTool } from '../../process/tools.ts';
import { wordsOf } from '../../spirv/binary.ts';
import { newestMinorVersionOf, vulkanEnvironmentsFor } from '../../spirv/environment.ts';
import { NoSeed, type Offer } from '../offer.ts';
import { type SourceText, unitName } from './includes.ts';

const TIME_LIMIT_MS = 60_000;
const MAX_COMPLAINTS = 5;
const HLSL_ADVICE = '\nglslang knows only part of HLSL; if dxc takes this file, give the output of `dxc -spirv`';
/** The N of each SPIR-V 1.N that is tried where no environment is named. */
export const MINOR_VERSIONS = [0, 3, 4, 5, 6];
const NEEDS_NEWER_VERSION = /^ERROR: .*SPIR-?V/im;

export interface Compilation {
  readonly units: readonly SourceText[];
  readonly flags: readonly string[];
  readonly targetEnv: string | undefined;
  /** For what glslang would put into a version that does not have it. */
  readonly leastMinor?: number;
}

export type Compiled = Pick<Offer, 'words' | 'sources'>;

function locateGlslang(path: string): string {
  const program = findTool('glslangValidator') ?? findTool('glslang');
  if (program) return program;
  throw new NoSeed(`${path}: ${missingTool('glslangValidator', 'compiling it').message}`, 'glslang is not installed');
}

function versionFlags(minor: number): string[] {
  const [vulkan] = vulkanEnvironmentsFor(minor);
  return ['--target-env', vulkan.replace(/spv.*/, ''), '--target-env', `spirv1.${minor}`];
}

function complaintOf(log: string, units: readonly SourceText[]): string {
  const errors = [...log.matchAll(/^ERROR: (?:(?:\.[\\/])*unit(\d+):(\d+): )?(.*)/gm)]
    .filter(([, , , text]) => !/compilation (terminated|error)/.test(text))
    .map(([, index, line, text]) => ({ unit: units[Number(index)], line: Number(line), text: text.trim() }));
  // After an error in a line, the linker only misses the entry point.
  const shown = errors.some(({ unit }) => unit) ? errors.filter(({ text }) => !text.startsWith('Linking')) : errors;
  const lines = shown.slice(0, MAX_COMPLAINTS).map(({ unit, line, text }) => {
    const place = unit ? `${unit.path}:${Math.max(unit.firstLine + line - 1, 1)}` : units[0].path;
    return `${place}: ${text}`;
  });
  if (lines.length === 0) return `${units[0].path}: glslang failed: ${log.trim().slice(0, 500)}`;
  return `${(shown[0].unit ?? units[0]).path === units[0].path ? '' : `${units[0].path}: in `}${lines.join('\n')}`;
}

function compileIn(
  folder: string,
  program: string,
  { units, flags, targetEnv, leastMinor = 0 }: Compilation,
): Compiled {
  for (const [index, { text }] of units.entries()) writeFileSync(join(folder, unitName(index)), text);
  const minors = targetEnv ? [newestMinorVersionOf(targetEnv)] : MINOR_VERSIONS.filter((minor) => minor >= leastMinor);
  let log = '';
  for (const minor of minors) {
    const { status, stdout, stderr, error, signal } = spawnSync(
      program,
      ['-V', ...versionFlags(minor), '--amb', '--aml', ...flags, '--depfile', 'used', '-o', 'module', unitName(0)],
      { cwd: folder, encoding: 'utf8', timeout: TIME_LIMIT_MS, killSignal: 'SIGKILL', maxBuffer: 1 << 26 },
    );
    if (status === null) throw new InputError(`${units[0].path}: glslang did not finish: ${error?.message ?? signal}`);
    if (status === 0) {
      // A file that is included only under a false condition is no part of the source.
      const used = new Set(readFileSync(join(folder, 'used'), 'utf8').match(/unit\d+/g));
      const sources = units.filter((_, index) => index === 0 || used.has(unitName(index))).map(({ path }) => path);
      return { words: wordsOf(readFileSync(join(folder, 'module'))), sources };
    }
    log = `${stdout}${stderr}`;
    if (!NEEDS_NEWER_VERSION.test(log)) break;
  }
  throw new InputError(complaintOf(log, units) + (flags.includes('-D') ? HLSL_ADVICE : ''));
}

/** For the environment, or else for the oldest SPIR-V that has what the source needs. */
export function runGlslang(compilation: Compilation): Compiled {
  const [{ path }] = compilation.units;
  const program = locateGlslang(path);
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), 'spvmorph-'));
    return compileIn(folder, program, compilation);
  } catch (error) {
    throw error instanceof InputError ? error : fileError(path, `compile it in ${tmpdir()}`, error);
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
