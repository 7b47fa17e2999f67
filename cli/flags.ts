// Flags that several commands share, and their conversion.
import type { Options } from 'yargs';
import { parseDuration } from '../files/duration.ts';
import { InputError } from '../files/input-error.ts';
import { type Kind, kindsNamed } from '../proto/schema.ts';
import { newestMinorVersionOf, RELAXATIONS, type ValidationOptions } from '../spirv/environment.ts';

/** yargs gives false for `--no-NAME`, whatever the flag's type. */
function valuesOf(given: string | string[]): string[] {
  const values = [given].flat();
  if (values.some((value: unknown) => value === false))
    throw new InputError('--no- goes only before a flag that takes no value');
  return values;
}

/** Where a flag that takes one value is repeated, the last counts. */
const lastOf = (given: string | string[]): string => valuesOf(given).at(-1) as string;

export function textFlag(describe: string): Options & { type: 'string'; coerce: (given: string | string[]) => string } {
  return { type: 'string', requiresArg: true, describe, coerce: lastOf };
}

/** A flag that may be repeated. */
export function listFlag(describe: string): Options & { coerce: (given: string[]) => string[] } {
  return { type: 'string', array: true, requiresArg: true, describe, coerce: valuesOf };
}

export function choiceFlag<Choice extends string>(
  describe: string,
  choices: readonly Choice[],
): Options & { coerce: (given: string | string[]) => Choice } {
  return { ...textFlag(describe), choices, coerce: (given) => lastOf(given) as Choice };
}

export function integerFlag(
  name: string,
  describe: string,
  min = 0,
): Options & { coerce: (given: string | string[]) => number } {
  const coerce = (given: string | string[]): number => {
    const text = lastOf(given);
    if (/^-?\d+$/.test(text) && Number.isSafeInteger(+text) && +text >= min) return +text;
    throw new InputError(
      `--${name} takes a whole number${min > Number.MIN_SAFE_INTEGER ? ` of at least ${min}` : ''}, not "${text}"`,
    );
  };
  return { type: 'string', requiresArg: true, describe, coerce };
}

/** Gives milliseconds. */
export function durationFlag(
  name: string,
  describe: string,
): Options & { coerce: (given: string | string[]) => number } {
  return { type: 'string', requiresArg: true, describe, coerce: (given) => parseDuration(lastOf(given), `--${name}`) };
}

function kindsFlag(describe: string): Options & { coerce: (given: string | string[]) => Kind[] } {
  return {
    type: 'string',
    requiresArg: true,
    describe,
    coerce: (given) => kindsNamed(valuesOf(given).flatMap((list) => list.split(','))),
  };
}

export const SHADER_FORMS = 'A .spv or .spvasm file, GLSL, HLSL, an AmberScript or a shader job';

export const shaderPositional = { type: 'string', demandOption: true, describe: SHADER_FORMS } as const;

export const findingsPositional = {
  type: 'string',
  array: true,
  demandOption: true,
  describe: "Findings' folders, a folder of them, or a campaign's",
} as const;

export const jsonFlag = { json: { type: 'boolean', describe: 'Print one JSON value on stdout' } } as const;

export const outputFlags = {
  output: { ...textFlag('The module to write: OUT.spv, OUT.spvasm, or - for standard output'), alias: 'o' },
  overwrite: { type: 'boolean', describe: 'Let outputs replace inputs, and files that spvmorph did not write' },
  'in-place': { type: 'boolean', hidden: true, describe: "As in spirv-fuzz's form, -o may name the input shader" },
} as const;

export const anySeedFlag = {
  'any-seed': {
    type: 'boolean',
    describe: 'Use a sequence although it was made for another shader, other facts or other inputs',
  },
} as const;

const relaxation = { type: 'boolean', group: 'Validation:', describe: 'As in spirv-val' } as const;

export const validationFlags = {
  'target-env': {
    ...textFlag('The environment that shaders and variants are valid for, such as vulkan1.1'),
    group: 'Validation:',
  },
  'before-hlsl-legalization': relaxation,
  'relax-block-layout': relaxation,
  'relax-logical-pointer': relaxation,
  'relax-struct-store': relaxation,
  'scalar-block-layout': relaxation,
  'skip-block-layout': relaxation,
} as const;

export const generationFlags = {
  seed: { ...integerFlag('seed', 'The random seed; chosen and printed if absent'), group: 'Generation:' },
  donors: {
    ...textFlag('A folder of shaders, a shader, or a file that lists shaders, to take functions from'),
    group: 'Generation:',
  },
  length: { ...integerFlag('length', 'How many entries to aim for'), group: 'Generation:' },
  only: {
    ...kindsFlag('Only these kinds, comma-separated, and the steps that enable them'),
    group: 'Generation:',
  },
  except: { ...kindsFlag('Never these kinds, comma-separated'), group: 'Generation:' },
  portable: { type: 'boolean', describe: 'Only what spirv-fuzz can replay', group: 'Generation:' },
} as const;

/** The options that `validationFlags` set, and no others. */
export function validationOf(parsed: ValidationOptions): ValidationOptions {
  const { targetEnv } = parsed;
  if (targetEnv !== undefined) newestMinorVersionOf(targetEnv);
  const relaxed = Object.fromEntries(RELAXATIONS.filter((name) => parsed[name]).map((name) => [name, true]));
  return targetEnv === undefined ? relaxed : { ...relaxed, targetEnv };
}
