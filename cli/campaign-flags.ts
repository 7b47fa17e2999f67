// What `campaign` and `worker` share.
import { availableParallelism } from 'node:os';
import type { Argv } from 'yargs';
import { parseSize } from '../campaign/config.ts';
import { durationFlag, integerFlag, listFlag, textFlag } from './flags.ts';

export const DEFAULT_JOBS = availableParallelism();

const memoryFlag = textFlag('The memory limit for one call of a target (default: 2G; 4G for vulkan)');

export const machineFlags = {
  target: listFlag('spirv-opt[:PATH], spirv-cross[:PATH], vulkan[:ICD.json] or "cmd:COMMAND {in} [{out}]"; repeatable'),
  config: textFlag('A JSON file of settings, which flags override'),
  jobs: { ...integerFlag('jobs', 'How many runs at once (default: one a core)', 1), alias: 'j' },
  timeout: durationFlag(
    'timeout',
    'The time limit for one call of a target (default: 5s; 10s for cmd, 20s for vulkan)',
  ),
  memory: { ...memoryFlag, coerce: (given: string | string[]) => parseSize(memoryFlag.coerce(given), '--memory') },
  redis: textFlag('The Valkey or Redis server of a farm: redis[s]://[:PASSWORD@]HOST[:PORT]'),
} as const;

/** These commands take no positionals, so `--target A B` can only mean two targets. */
export function withGreedyLists(parser: Argv): Argv {
  return parser.parserConfiguration({ 'greedy-arrays': true, 'dot-notation': false });
}
