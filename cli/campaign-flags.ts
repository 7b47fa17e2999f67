// What `campaign`, `check` and `worker` share.
import { availableParallelism } from 'node:os';
import type { Argv } from 'yargs';
import { parseSize } from '../campaign/config.ts';
import { InputError, messageOf } from '../files/input-error.ts';
import { durationFlag, integerFlag, listFlag, textFlag } from './flags.ts';

export const DEFAULT_JOBS = availableParallelism();
export const SHRINK_CALLS = 600;
export const REDUCE_CALLS = 600;

const memoryFlag = textFlag('The memory limit for one call of a target (default: 2G; 4G for drivers)');

export const machineFlags = {
  target: listFlag(
    'spirv-opt[:PATH], spirv-cross[:PATH], spirv-link[:PATH], naga[:PATH], vulkan[:ICD.json], ' +
      'vulkan-compile[:ICD.json|radv|nvk|turnip|honeykrisp] or "cmd:COMMAND {in} [{out}]"; repeatable',
  ),
  baseline: textFlag('Another build of the target; only a bug that it does not have gives exit status 1'),
  config: textFlag('A JSON file of settings, which flags override'),
  jobs: { ...integerFlag('jobs', 'How many runs at once (default: one a core)', 1), alias: 'j' },
  timeout: durationFlag(
    'timeout',
    'The time limit for one call of a target (default: 5s; 10s for cmd, 20s for vulkan)',
  ),
  memory: { ...memoryFlag, coerce: (given: string | string[]) => parseSize(memoryFlag.coerce(given), '--memory') },
  redis: textFlag('The Valkey or Redis server of a farm: redis[s]://[:PASSWORD@]HOST[:PORT]'),
} as const;

/** For `campaign` and `check`. */
export const judgingFlags = {
  known: textFlag('A file of known bugs, which do not fail the campaign'),
  previous: textFlag("An earlier campaign's folder; its findings run first, and the report says what has changed"),
  signature: listFlag('A pattern; failures whose log matches it are one bug; repeatable'),
  'shrink-calls': integerFlag('shrink-calls', `The most test calls to shrink one hit (default: ${SHRINK_CALLS})`),
  'reduce-calls': integerFlag('reduce-calls', `The most test calls to reduce one module (default: ${REDUCE_CALLS})`),
  'exit-zero': { type: 'boolean', describe: 'Exit 0 even if there are new bugs' },
} as const;

export function signaturesOf({ signature }: { signature?: string[] | undefined }): { pattern: string }[] | undefined {
  return signature?.map((pattern) => {
    try {
      new RegExp(pattern);
      return { pattern };
    } catch (error) {
      throw new InputError(`--signature: ${messageOf(error)}`);
    }
  });
}

export function passesOf(list: string | undefined): string[] | undefined {
  const passes = list?.split(',').flatMap((word) => word.trim().replace(/^--/, '') || []);
  if (passes?.length === 0) throw new InputError('--passes takes a list such as ccp,loop-unroll');
  return passes;
}

/** For the commands that take no positionals, where `--target A B` can only mean two targets. */
export function withGreedyLists(parser: Argv): Argv {
  return parser.parserConfiguration({ 'greedy-arrays': true, 'dot-notation': false });
}
