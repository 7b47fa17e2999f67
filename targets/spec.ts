// Targets as users name them.

import { InputError } from '../files/input-error.ts';
import { requireValidator, type Validate } from '../spirv/validator/validator.ts';
import { commandTarget, commandWords } from './command-target.ts';
import { spirvCrossTarget } from './spirv-cross.ts';
import { spirvOptTarget } from './spirv-opt.ts';
import type { Target, TargetSettings } from './target.ts';
import { vulkanTarget } from './vulkan/target.ts';

const GIB = 2 ** 30;

/** Each type with its default limits. */
const TYPES = {
  'spirv-opt': { open: spirvOptTarget, timeMs: 5_000, memoryBytes: 2 * GIB },
  'spirv-cross': { open: spirvCrossTarget, timeMs: 5_000, memoryBytes: 2 * GIB },
  vulkan: { open: vulkanTarget, timeMs: 20_000, memoryBytes: 4 * GIB },
  cmd: { open: commandTarget, timeMs: 10_000, memoryBytes: 2 * GIB },
};

type TargetType = keyof typeof TYPES;
export const TARGET_TYPES = Object.keys(TYPES) as TargetType[];

/** All that is needed to open a target, as plain data. */
export interface TargetSpec extends TargetSettings {
  /** What reports and findings call it. */
  readonly name: string;
  readonly type: TargetType;
}

export type TargetChoices = { readonly [Key in Exclude<keyof TargetSpec, 'type'>]?: TargetSpec[Key] | undefined };

/** Reads `spirv-opt[:PATH]`, `spirv-cross[:PATH]`, `vulkan[:ICD.json]` or `cmd:COMMAND`. */
export function parseTarget(text: string, choices: TargetChoices = {}): TargetSpec {
  const [, word, location] = /^([^:]*)(?::(.*))?$/s.exec(text) ?? [];
  if (!Object.hasOwn(TYPES, word) || location === '') {
    throw new InputError(
      `"${text}" is no target; use spirv-opt[:PATH], spirv-cross[:PATH], vulkan[:ICD.json] or "cmd:COMMAND {in}"`,
    );
  }
  const type = word as TargetType;
  const { name = text, args, env = {}, cwd = process.cwd() } = choices;
  const { timeMs = TYPES[type].timeMs, memoryBytes = TYPES[type].memoryBytes } = choices;
  if (type === 'cmd') commandWords({ location, args });
  return { name, type, location, args, env, cwd, timeMs, memoryBytes };
}

/** Throws an `InputError` if a program that it needs is missing. */
export function openTarget(spec: TargetSpec, validate: Validate): Target {
  return TYPES[spec.type].open(spec, validate);
}

/** Throws an `InputError` unless every target can be started. */
export async function checkTargets(specs: readonly TargetSpec[]): Promise<void> {
  const validate = requireValidator('A campaign');
  for (const target of specs.map((spec) => openTarget(spec, validate)))
    await target.versions().finally(() => target.close?.());
}

/** The targets that work without being told where they are. */
export async function installedTargets(choices: TargetChoices): Promise<TargetSpec[]> {
  const found: TargetSpec[] = [];
  for (const spec of TARGET_TYPES.filter((type) => type !== 'cmd').map((type) => parseTarget(type, choices))) {
    try {
      await checkTargets([spec]);
      found.push(spec);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return found;
}
