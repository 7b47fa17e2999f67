// Runs one shader on the interpreter and on drivers, and compares them.
import { resolve } from 'node:path';
import type { Shader } from '../corpus/shader.ts';
import { InputError } from '../files/input-error.ts';
import type { Oracle } from '../interpreter/oracle.ts';
import type { Outputs } from '../interpreter/outputs.ts';
import type { Difference } from '../interpreter/verdict.ts';
import { Driver } from '../targets/vulkan/driver.ts';
import { planJob } from '../targets/vulkan/plan.ts';
import { vulkanComplaint } from '../targets/vulkan/validity.ts';
import { failureOfDriver } from './endings.ts';
import type { Failure } from './outcome.ts';

interface Executor {
  /** As the user wrote it. */
  readonly on: string;
  /** None for the interpreter. */
  readonly driver: Driver | undefined;
}

export interface Execution {
  readonly on: string;
  readonly device?: string;
  /** It has either these or a failure. */
  readonly outputs?: Outputs;
  readonly failure?: Pick<Failure, 'kind' | 'signature' | 'log'>;
  /** From the first execution that has outputs. */
  readonly difference?: Difference;
}

export function parseExecutor(on: string): Executor {
  if (on === 'interpreter') return { on, driver: undefined };
  const match = /^vulkan(?::(.+))?$/s.exec(on);
  if (!match) throw new InputError(`--on takes interpreter, vulkan or vulkan:ICD.json, not "${on}"`);
  return { on, driver: new Driver(match[1] && resolve(match[1])) };
}

async function execute(
  { on, driver }: Executor,
  { words, path }: Shader,
  oracle: Oracle,
  timeMs: number,
): Promise<Execution> {
  if (!driver) return { on, outputs: oracle.expected };
  const complaint = vulkanComplaint(words);
  if (complaint) throw new InputError(`${path}: not valid for Vulkan: ${complaint}`);
  const plan = planJob(words, oracle.inputs);
  if ('kind' in plan) throw new InputError(`${path}: ${on} cannot run it: ${plan.message}`);
  try {
    const device = await driver.describe();
    const result = await driver.run(plan, { timeMs, memoryBytes: Number.POSITIVE_INFINITY });
    if (result.kind === 'unable') throw new InputError(`${path}: ${on} cannot run it: ${result.reason}`);
    if (result.kind === 'done') return { on, device, outputs: result.outputs };
    const { kind, signature, log } = await failureOfDriver(result, {});
    return { on, device, failure: { kind, signature, log } };
  } finally {
    driver.close();
  }
}

export async function executeOnAll(
  executors: readonly Executor[],
  shader: Shader,
  oracle: Oracle,
  timeMs: number,
): Promise<Execution[]> {
  const executions: Execution[] = [];
  for (const executor of executors) {
    const execution = await execute(executor, shader, oracle, timeMs);
    const baseline = executions.find(({ outputs }) => outputs)?.outputs;
    const comparison = baseline && execution.outputs && oracle.compareOutputs(execution.outputs, baseline);
    executions.push(comparison?.kind === 'differs' ? { ...execution, difference: comparison } : execution);
  }
  return executions;
}
