// The config file, and how flags override it.
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { formatVersionSchema, patternSchema, readChecked } from '../files/checked-json.ts';
import { parseDuration } from '../files/duration.ts';
import { InputError, messageOf, naming } from '../files/input-error.ts';
import { DIALECT_NAMES } from '../fuzz/dialects.ts';
import { isKind, type Kind } from '../proto/schema.ts';
import { newestMinorVersionOf, RELAXATIONS, type Relaxation } from '../spirv/environment.ts';
import { parseChain, parseTarget, type TargetSpec } from '../targets/spec.ts';
import type { Shard } from './schedule/runs.ts';

/** Among the paths of a corpus, this stands for ours. */
export const BUILT_IN = 'builtin';

const SIZE_UNITS = 'kmgt';

/** Bytes from `512M`, `2GiB` and the like. A bare number is MiB. */
export function parseSize(text: string, what: string): number {
  const [, amount, unit = 'm'] = /^(\d+(?:\.\d+)?) *(?:([kmgt])(?:i?b)?)?$/i.exec(text.trim()) ?? [];
  if (Number(amount) >= 2 ** 20 && amount === text.trim())
    throw new InputError(
      `${what} is in MiB where it has no unit, and ${amount} looks like bytes; write it as 512M or 2G are`,
    );
  if (Number(amount) > 0) return Math.ceil(Number(amount) * 1024 ** (1 + SIZE_UNITS.indexOf(unit.toLowerCase())));
  throw new InputError(`${what} takes a size such as 512M or 2G, not "${text}"`);
}

/** CI systems count from 0 or from 1, so shard 0 is shard N. */
export function parseShard(text: string): Shard {
  const [, number, count] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.map(Number) ?? [];
  if (count > 0 && number <= count) return { index: (number + count - 1) % count, count };
  throw new InputError(`--shard takes I/N with I from 1 to N, such as 2/4, not "${text}"`);
}

function parsedBy<T>(parse: (text: string) => T, description: string): z.ZodType<T, string | number> {
  const convert = (given: string | number, { issues }: z.core.ParsePayload): T => {
    try {
      return parse(String(given));
    } catch (error) {
      issues.push({ code: 'custom', input: given, message: messageOf(error) });
      return z.NEVER;
    }
  };
  return z.union([z.string(), z.number()], 'expected a string or a number').describe(description).transform(convert);
}

const duration = (description: string): z.ZodType<number, string | number> =>
  parsedBy((text) => parseDuration(text, 'it'), `${description}, such as "90s" or "8h"`);

const kinds = z.array(
  z.string().refine(isKind, { error: ({ input }) => `there is no transformation "${input}"` }) as z.ZodType<Kind>,
);

const limits = {
  timeout: duration('The time limit for one call of a target'),
  memory: parsedBy((text) => parseSize(text, 'it'), 'The memory limit for one call of a target, such as "2G"'),
};

const targetSchema = z
  .strictObject({
    name: z.string().min(1).describe('What reports call it, and what workers match it by'),
    args: z
      .array(z.string())
      .describe('Replaces the built-in passes or back ends; added to a command, naga or spirv-link'),
    env: z.record(z.string().regex(/^[A-Za-z_]\w*$/, 'not the name of a variable'), z.string()),
    publicEnv: z.array(z.string()).describe('The variables of env whose values may be written to findings and reports'),
    dialect: z.enum(DIALECT_NAMES).describe('What generation keeps to for this target'),
    skip: z.array(patternSchema).describe('A failure whose log matches one of these is a skip, and no bug'),
    ...limits,
  })
  .partial()
  .extend({
    target: z
      .union([z.string(), z.array(z.string()).min(1)], 'expected a string or a list of commands')
      .describe('As for --target, or a chain of commands'),
  });

const configSchema = z
  .strictObject({
    $schema: z.string(),
    formatVersion: formatVersionSchema,
    targets: z.array(z.union([z.string(), targetSchema], 'expected a string or an object')),
    corpus: z.union([z.string(), z.array(z.string()).min(1)], 'expected a path or a list of paths'),
    generate: z.boolean(),
    baseline: z.union([z.string(), targetSchema], 'expected a string or an object'),
    previous: z.string(),
    donors: z.string(),
    out: z.string(),
    known: z.string(),
    time: duration('How long to search'),
    runs: z.int().min(0),
    jobs: z.int().min(1),
    ...limits,
    shrinkCalls: z.int().min(0),
    reduceCalls: z.int().min(0),
    signatures: z.array(z.strictObject({ pattern: patternSchema, signature: z.string().min(1).optional() })),
    guidance: z.boolean(),
    coverage: z.boolean(),
    passes: z.array(z.string().min(1)).min(1),
    seed: z.int().min(0),
    length: z.int().min(0),
    only: kinds,
    except: kinds,
    portable: z.boolean(),
    targetEnv: parsedBy((text) => {
      newestMinorVersionOf(text);
      return text;
    }, 'As for --target-env'),
    ...(Object.fromEntries(RELAXATIONS.map((name) => [name, z.boolean()])) as Record<Relaxation, z.ZodBoolean>),
  })
  .partial();

type Config = z.output<typeof configSchema>;

export type Settings = Omit<Config, 'targets' | 'corpus' | 'baseline'> & {
  readonly targets: readonly TargetSpec[];
  readonly baseline?: TargetSpec | undefined;
  readonly corpus: readonly string[] | undefined;
};

/** Flags go by the config's names. */
type Flags = Omit<Config, 'targets' | 'corpus' | 'baseline'> & {
  readonly baseline?: string | undefined;
  readonly config?: string | undefined;
  readonly target?: readonly string[] | undefined;
  readonly corpus?: readonly string[] | undefined;
};

export function configJsonSchema(): unknown {
  return z.toJSONSchema(configSchema, { io: 'input' });
}

/** Its paths start from its own folder, and its targets run there. */
function readConfig(path: string, { timeout, memory }: Flags): Settings {
  const config = readChecked(path, configSchema);
  const cwd = dirname(resolve(path));
  const located = (given: string | undefined): string | undefined => given && resolve(cwd, given);
  const specOf = (entry: string | z.output<typeof targetSchema>): TargetSpec => {
    const { target, ...own }: z.output<typeof targetSchema> = typeof entry === 'string' ? { target: entry } : entry;
    const timeMs = timeout ?? own.timeout ?? config.timeout;
    const memoryBytes = memory ?? own.memory ?? config.memory;
    const choices = { ...own, cwd, timeMs, memoryBytes };
    return naming(path, () =>
      typeof target === 'string' ? parseTarget(target, choices) : parseChain(target, choices),
    );
  };
  const targets = (config.targets ?? []).map(specOf);
  const baseline =
    config.baseline === undefined
      ? undefined
      : (targets.find(({ name }) => name === config.baseline) ?? specOf(config.baseline));
  const corpus =
    config.corpus === undefined
      ? undefined
      : [config.corpus].flat().map((entry) => (entry === BUILT_IN ? entry : resolve(cwd, entry)));
  const [donors, out, known, previous] = [config.donors, config.out, config.known, config.previous].map(located);
  return { ...config, targets, baseline, corpus, donors, out, known, previous };
}

/** The config file's settings under the flags. `--target` may also pick a target of the file by its name. */
export function settingsOf(flags: Flags): Settings {
  const config: Settings = flags.config ? readConfig(flags.config, flags) : { targets: [], corpus: undefined };
  const given = Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
  const { time, runs } = flags.time !== undefined || flags.runs !== undefined ? flags : config;
  const merged = { ...config, ...given, time, runs };
  const choices = { timeMs: merged.timeout, memoryBytes: merged.memory };
  const specOf = (text: string): TargetSpec =>
    config.targets.find(({ name }) => name === text) ?? parseTarget(text, choices);
  const baseline = flags.baseline === undefined ? config.baseline : specOf(flags.baseline);
  // A target of the file that serves as the baseline is not itself under test.
  const targets = flags.target?.map(specOf) ?? config.targets.filter((spec) => spec !== baseline);
  const twice = targets.find(({ name }, at) => targets.findIndex((other) => other.name === name) < at);
  if (twice) throw new InputError(`two targets are called "${twice.name}"; in a config file, give each its own "name"`);
  return { ...merged, targets, baseline, signatures: [...(flags.signatures ?? []), ...(config.signatures ?? [])] };
}
