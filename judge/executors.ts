// Runs one shader on the interpreter and on drivers, and compares them.
import { resolve } from 'node:path';
import type { Shader } from '../corpus/shader.ts';
import { InputError } from '../files/input-error.ts';
import type { Refusal } from '../interpreter/derivation/choose-inputs.ts';
import type { Inputs } from '../interpreter/inputs.ts';
import type { Oracle } from '../interpreter/oracle.ts';
import type { Outputs } from '../interpreter/outputs.ts';
import type { Difference } from '../interpreter/verdict.ts';
import { Driver } from '../targets/vulkan/driver.ts';
import { planJob } from '../targets/vulkan/plan.ts';
import { vulkanComplaint } from '../targets/vulkan/validity.ts';
import { failureOfDriver } from './endings.ts';
import { onlyUnder } from './layers.ts';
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
  /** The outputs for people, with a mark on what is not compared. */
  readonly text?: string;
}

export function parseExecutor(on: string): Executor {
  if (on === 'interpreter') return { on, driver: undefined };
  const match = /^vulkan(?::(.+))?$/s.exec(on);
  if (!match) throw new InputError(`--on takes interpreter, vulkan or vulkan:ICD.json, not "${on}"`);
  return { on, driver: new Driver(match[1] && resolve(match[1])) };
}

async function executeOn(
  on: string,
  driver: Driver,
  { words, path }: Shader,
  inputs: Inputs,
  timeMs: number,
): Promise<Execution> {
  const complaint = vulkanComplaint(words);
  if (complaint) throw new InputError(`${path}: not valid for Vulkan: ${complaint}`);
  const plan = planJob(words, inputs);
  if ('kind' in plan) throw new InputError(`${path}: ${on} cannot run it: ${plan.message}`);
  if (!plan.job.work) throw new InputError(`${path}: ${on} cannot run it: ${plan.whyNotRun}`);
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
  let baseline: { outputs: Outputs; definesRemainders: boolean } | undefined;
  const judged = async (on: string, driver: Driver | undefined): Promise<Execution> => {
    const execution = driver
      ? await executeOn(on, driver, shader, oracle.inputs, timeMs)
      : { on, outputs: oracle.expected };
    const { outputs } = execution;
    if (!outputs) return execution;
    const definesRemainders = driver?.definesRemainders ?? true;
    const comparison =
      baseline && oracle.compareOutputs(outputs, baseline.outputs, definesRemainders && baseline.definesRemainders);
    baseline ??= { outputs, definesRemainders };
    const text = oracle.describe(outputs, definesRemainders);
    return comparison?.kind === 'differs' ? { ...execution, text, difference: comparison } : { ...execution, text };
  };
  for (const { on, driver } of executors) {
    let execution = await judged(on, driver);
    if (driver?.layers.length && (execution.failure || execution.difference)) {
      execution = await judged(on, driver.withoutLayers());
      if (!execution.failure && !execution.difference)
        throw new InputError(`${shader.path}: ${on} cannot run it: ${onlyUnder(driver.layers)}`);
    }
    executions.push(execution);
  }
  return executions;
}

/** Runs a shader that the interpreter objects to on the drivers alone. Nothing is compared, and no driver is blamed. */
export async function executeUnjudged(
  executors: readonly Executor[],
  shader: Shader,
  { workload, message }: Refusal,
  timeMs: number,
): Promise<Execution[]> {
  const objection = `${shader.path}: cannot run it: ${message}`;
  const executions: Execution[] = [];
  for (const { on, driver } of executors) {
    if (!driver || !workload) continue;
    const execution = await executeOn(on, driver, shader, workload.inputs, timeMs);
    if (!execution.outputs)
      throw new InputError(`${objection}; ${on} gave no outputs either, and is not blamed for that`);
    executions.push({ ...execution, text: workload.describe(execution.outputs) });
  }
  if (executions.length === 0) throw new InputError(objection);
  return executions;
}
