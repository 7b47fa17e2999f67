import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { InputError } from '../../files/input-error.ts';
import { findTools, missingTool, versionOf } from '../../process/tools.ts';
import { bytesOf } from '../binary.ts';
import { type ValidationOptions, validatorArguments, vulkanEnvironmentsFor } from '../environment.ts';
import { minorVersionOf } from '../version.ts';
import { loadValidatorLibrary } from './library.ts';

/** spirv-val's complaint about a module, or undefined if it has none. */
export type Validate = (words: Uint32Array, options: ValidationOptions) => string | undefined;

/** How a complaint starts that is spirv-val's own failure, and no verdict. */
export const VALIDATOR_DIED = 'spirv-val died on';
const TIME_LIMIT_MS = 120_000;

/** One process a module: safe on any input. */
function spawningValidator(program: string): Validate {
  return (words, options) => {
    const { status, stderr, error, signal } = spawnSync(program, [...validatorArguments(options), '-'], {
      input: bytesOf(words),
      encoding: 'utf8',
      timeout: TIME_LIMIT_MS,
      maxBuffer: 1 << 28,
    });
    if (status === 0) return undefined;
    if (status === null && !signal) throw new InputError(`${program}: cannot run it: ${error?.message}`);
    if (signal) return `${VALIDATOR_DIED} ${signal}`;
    // Callers would take an empty complaint for none.
    const complaint = stderr.replace(/^\s*error: (line \d+: )?/, '').trim();
    return complaint || `${VALIDATOR_DIED} a module with exit status ${status} and no message`;
  };
}

const releases = new Map<string, number>();

/** 202604 for 2026.4. A copy that does not tell its version was put there on purpose, so it counts as the newest. */
export function releaseOf(program: string): number {
  if (!releases.has(program)) {
    const [, year = Number.POSITIVE_INFINITY, number = 0] = /(\d{4})\.(\d+)/.exec(versionOf(program)) ?? [];
    releases.set(program, 100 * Number(year) + Number(number));
  }
  return releases.get(program) as number;
}

/** Of several copies of spirv-val, the newest: an old one refuses newer features and misses newer rules. */
export function newestValidatorProgram(): string | undefined {
  const copies = [...new Set(findTools('spirv-val').map((path) => realpathSync(path)))];
  return copies.length < 2 ? copies[0] : copies.reduce((a, b) => (releaseOf(b) > releaseOf(a) ? b : a));
}

/**
 * spirv-val, if it is installed. With `inProcess`, the library beside it is used where there is one: several times
 * faster, but a crash of the validator takes this process along, so give it only modules of our own making.
 */
export function findValidator({ inProcess = false } = {}): Validate | undefined {
  const program = newestValidatorProgram();
  if (!program) return undefined;
  return (inProcess ? loadValidatorLibrary(program) : undefined) ?? spawningValidator(program);
}

export function requireValidator(purpose: string, options?: { inProcess?: boolean }): Validate {
  const validate = findValidator(options);
  if (!validate) throw missingTool('spirv-val', purpose);
  return validate;
}

/** The options with the oldest Vulkan version that accepts the module, unless they name an environment or none does. */
export function withOldestVulkan(
  validate: Validate,
  words: Uint32Array,
  options: ValidationOptions,
): ValidationOptions {
  if (options.targetEnv) return options;
  const candidates = vulkanEnvironmentsFor(minorVersionOf(words)).map((targetEnv) => ({ ...options, targetEnv }));
  return candidates.find((candidate) => validate(words, candidate) === undefined) ?? options;
}
