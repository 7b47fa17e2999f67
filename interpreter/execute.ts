import type { Module } from '../spirv/module.ts';
import { readModule } from '../spirv/read-module.ts';
import type { Inputs } from './inputs.ts';
import { ControlFlow, type Observer } from './machine/control-flow.ts';
import { orFailure } from './machine/halt.ts';
import { Program, type Settings } from './machine/program.ts';
import type { Content } from './machine/regions.ts';
import { bindResources } from './machine/resources.ts';
import { forgetWideIntegers, OPEN } from './machine/scalars.ts';
import { Scheduler } from './machine/scheduler.ts';
import { StageRun } from './machine/stage.ts';
import type { Outputs } from './outputs.ts';
import { findEntryPoint } from './reflection/entry-point.ts';
import type { Failure } from './verdict.ts';

/** In instructions executed, by all invocations together. */
export const DEFAULT_BUDGET = 200_000_000;

interface RunSettings extends Omit<Settings, 'specConstants'> {
  readonly budget: number;
  readonly observer?: Observer;
}

export interface Run {
  readonly contents: ReadonlyMap<string, Content>;
  readonly steps: number;
  /** The invocations that rounding may send down another path. */
  readonly strayed: ReadonlySet<number>;
  /** Whether another schedule may give other results. */
  readonly heedsSchedule: boolean;
}

/** Throws a `Halt` where the run gives no outputs. */
export function execute(module: Module, inputs: Inputs, settings: RunSettings): Run {
  forgetWideIntegers();
  const program = new Program(module, { ...settings, specConstants: inputs.specConstants });
  const entry = findEntryPoint(program, inputs);
  program.placeLocals();
  const resources = bindResources(program, inputs);
  const stage = new StageRun(program, entry, inputs);
  new Scheduler(program, new ControlFlow(program, settings.observer), stage, settings.budget).run(entry.fn);
  const { steps, strayed, heedsSchedule } = program.environment;
  // On its other path an invocation might have written anywhere.
  if (strayed.size > 0) for (const { doubts } of resources.values()) doubts.fill(OPEN);
  return { contents: new Map([...stage.outputs, ...resources]), steps, strayed, heedsSchedule };
}

export function outputsOf({ contents }: Pick<Run, 'contents'>): Outputs {
  return new Map([...contents].map(([name, { bytes }]) => [name, bytes]));
}

/** One run of a valid module. What it leaves undefined is 0. */
export function interpret(
  words: Uint32Array,
  inputs: Inputs,
  budget: number = DEFAULT_BUDGET,
): { kind: 'done'; outputs: Outputs } | Failure {
  return orFailure(() => ({
    kind: 'done' as const,
    outputs: outputsOf(execute(readModule(words), inputs, { budget })),
  }));
}
