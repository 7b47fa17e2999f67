// Targets as users name them.
import { InputError, naming } from '../files/input-error.ts';
import { checkCommands, commandWords, takesInputs } from './command.ts';
import { commandTarget } from './command-target.ts';
import { nagaTarget } from './naga.ts';
import { Secrets } from './secrets.ts';
import { spirvCrossTarget } from './spirv-cross.ts';
import { spirvLinkTarget } from './spirv-link.ts';
import { spirvOptTarget } from './spirv-opt.ts';
import type { Target, TargetSettings } from './target.ts';
import { vulkanCompileTarget } from './vulkan/compile-target.ts';
import { isPreset, PRESETS } from './vulkan/presets.ts';
import { vulkanTarget } from './vulkan/target.ts';

const GIB = 2 ** 30;

/** Each type with its default limits. */
const TYPES = {
  'spirv-opt': { open: spirvOptTarget, timeMs: 5_000, memoryBytes: 2 * GIB },
  'spirv-cross': { open: spirvCrossTarget, timeMs: 5_000, memoryBytes: 2 * GIB },
  'spirv-link': { open: spirvLinkTarget, timeMs: 5_000, memoryBytes: 2 * GIB },
  naga: { open: nagaTarget, timeMs: 5_000, memoryBytes: 2 * GIB },
  vulkan: { open: vulkanTarget, timeMs: 20_000, memoryBytes: 4 * GIB },
  'vulkan-compile': { open: vulkanCompileTarget, timeMs: 5_000, memoryBytes: 4 * GIB },
  cmd: { open: commandTarget, timeMs: 10_000, memoryBytes: 2 * GIB },
};

type TargetType = keyof typeof TYPES;
export const TARGET_TYPES = Object.keys(TYPES) as TargetType[];

export const isDriver = (type: TargetType): boolean => type === 'vulkan' || type === 'vulkan-compile';

/** Whether the target runs modules, and so takes only those that are well defined on some inputs. */
export function executes(spec: TargetSpec): boolean {
  return spec.type === 'vulkan' || (spec.type === 'cmd' && takesInputs(commandWords(spec)));
}

/** All that is needed to open a target, as plain data. It holds secrets, so only its description is ever stored. */
export interface TargetSpec extends TargetSettings {
  /** What reports and findings call it. */
  readonly name: string;
  readonly type: TargetType;
}

/** A target without its secrets. `env` has only the public variables. */
export interface TargetDescription extends Omit<TargetSpec, 'publicEnv' | 'chain' | 'dialect' | 'skip'> {
  /** The names of the others. */
  readonly privateEnv: readonly string[];
}

export type TargetChoices = { readonly [Key in Exclude<keyof TargetSpec, 'type'>]?: TargetSpec[Key] | undefined };

/** Reads a target as `--target` takes it. */
export function parseTarget(text: string, choices: TargetChoices = {}): TargetSpec {
  const [, word, location] = /^([^:]*)(?::(.*))?$/s.exec(text) ?? [];
  const { chain, args, skip, env = {}, publicEnv = [], cwd = process.cwd() } = choices;
  const shown = new Secrets({ location: text, args, env, publicEnv }).mask(text);
  if (!Object.hasOwn(TYPES, word) || location === '') {
    throw new InputError(
      `"${shown}" is no target; use spirv-opt[:PATH], spirv-cross[:PATH], spirv-link[:PATH], naga[:PATH], vulkan[:ICD.json], ` +
        `vulkan-compile[:ICD.json|${Object.keys(PRESETS).join('|')}] or "cmd:COMMAND {in}"`,
    );
  }
  const type = word as TargetType;
  const { name = shown, timeMs = TYPES[type].timeMs, memoryBytes = TYPES[type].memoryBytes } = choices;
  const { dialect = type === 'naga' ? 'wgsl' : undefined } = choices;
  if (type === 'cmd')
    naming(shown, () => checkCommands((chain ?? [location]).map((each) => ({ location: each, args }))));
  return { name, type, location, chain, args, dialect, skip, env, publicEnv, cwd, timeMs, memoryBytes };
}

/** Reads commands that run one after another, each written as for `--target`. */
export function parseChain(links: readonly string[], choices: TargetChoices = {}): TargetSpec {
  const other = links.findIndex((link) => !link.startsWith('cmd:'));
  if (other >= 0)
    throw new InputError(`link ${other + 1} of a chain must be a command, as in "cmd:mycc {in} -o {out}"`);
  if (choices.args) throw new InputError('a chain takes no "args"; write them into its commands');
  const chain = links.map((link) => link.slice('cmd:'.length));
  return parseTarget(`cmd:${chain.join(' && ')}`, { ...choices, chain });
}

export function describeTarget(spec: TargetSpec): TargetDescription {
  const { name, type, location, args, env, publicEnv, cwd, timeMs, memoryBytes } = spec;
  const secrets = new Secrets(spec);
  return {
    name,
    type,
    location: location && secrets.mask(location),
    args: args?.map((word) => secrets.mask(word)),
    env: Object.fromEntries(publicEnv.flatMap((key) => (key in env ? [[key, secrets.mask(env[key])]] : []))),
    privateEnv: Object.keys(env).filter((key) => !publicEnv.includes(key)),
    cwd: secrets.mask(cwd),
    timeMs,
    memoryBytes,
  };
}

/** The target as any machine can name it: its type, and its preset if it has one. It holds no path and no command. */
export function portableNameOf({ type, location }: Pick<TargetSpec, 'type' | 'location'>): string {
  return type === 'vulkan-compile' && isPreset(location) ? `${type}:${location}` : type;
}

/** Throws an `InputError` if a program that it needs is missing. */
export function openTarget(spec: TargetSpec): Target {
  return TYPES[spec.type].open(spec);
}

/** Throws an `InputError` unless every target is there. */
export async function checkTargets(specs: readonly TargetSpec[]): Promise<void> {
  for (const target of specs.map(openTarget)) await target.versions().finally(() => target.close?.());
}

/** The targets that work without being told where they are. */
export async function installedTargets(choices: TargetChoices): Promise<TargetSpec[]> {
  const found: TargetSpec[] = [];
  const presets = Object.keys(PRESETS).map((name) => `vulkan-compile:${name}`);
  const names = [...TARGET_TYPES.filter((type) => type !== 'cmd'), ...presets];
  for (const spec of names.map((name) => parseTarget(name, choices))) {
    try {
      await checkTargets([spec]);
      found.push(spec);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return found;
}
