import type { Module } from '../spirv/module.ts';
import { readModule } from '../spirv/read-module.ts';
import type { Inputs } from './inputs.ts';
import { ControlFlow, type Observer } from './machine/control-flow.ts';
import { Environment, type RunSettings } from './machine/environment.ts';
import { orStop } from './machine/halt.ts';
import type { Lane } from './machine/lane.ts';
import { Program, type ProgramSettings } from './machine/program.ts';
import type { Content } from './machine/regions.ts';
import { bindResources } from './machine/resources.ts';
import { Scheduler } from './machine/scheduler.ts';
import { StageOutputs } from './machine/stage-outputs.ts';
import type { Outputs } from './outputs.ts';
import { findEntryPoint, type WantedEntryPoint } from './reflection/entry-point.ts';
import { STAGES } from './stages/list.ts';
import type { Stop } from './verdict.ts';

/** In instructions executed, by all invocations together. */
export const DEFAULT_BUDGET = 200_000_000;
const KEPT_LANES = 8;

export interface Run {
  readonly contents: ReadonlyMap<string, Content>;
  readonly steps: number;
  /** The invocations that another implementation may send down another path. */
  readonly strayed: ReadonlySet<number>;
  /** The bits of `Trait`. */
  readonly traits: number;
  /** Whether a load that may have been speculated came before a write that it races with. */
  readonly hasRacyLoads: boolean;
}

/** One entry point with its specialisation constants set. Each block is compiled when a run first gets there. */
export class Executable {
  private flow: ControlFlow | undefined = undefined;
  private readonly spare: Lane[] = [];

  constructor(
    readonly program: Program,
    private readonly observer?: Observer,
  ) {}

  /** Throws a `Halt` where the run gives no outputs. */
  run(inputs: Inputs, settings: RunSettings): Run {
    const { program } = this;
    this.flow ??= new ControlFlow(program, this.observer);
    program.wide.keep(program.wideConstants);
    const environment = new Environment(program, settings);
    const resources = bindResources(environment, inputs);
    const outputs = new StageOutputs(program.capturedSlots, program.wide, program.entry.kind.tallies);
    const invocations = program.entry.kind.begin(environment, inputs, outputs);
    new Scheduler(environment, invocations, this.spare).run(this.flow.entryOf(program.entry.fn));
    this.spare.splice(KEPT_LANES);
    const { steps, strayed, traits, hasRacyLoads } = environment;
    // A lane that is kept must not hold on to this run's memory.
    environment.regions.length = environment.images.length = 0;
    environment.invocations = undefined;
    return { contents: new Map([...outputs.contents(), ...resources]), steps, strayed, traits, hasRacyLoads };
  }
}

type Choice = WantedEntryPoint & Pick<ProgramSettings, 'specConstants'>;
type Tracking = Omit<ProgramSettings, 'specConstants'>;

/** A valid module that can be run on any number of inputs. */
export class CompiledShader {
  private readonly executables = new Map<string, Executable>();

  constructor(readonly module: Module) {}

  /** For the entry point and specialisation constants of some inputs. Throws a `Halt` if it is not modelled. */
  executableFor({ stage, entryPoint, specConstants = [] }: Choice, tracking: Tracking = {}): Executable {
    const entry = findEntryPoint(this.module, STAGES, { stage, entryPoint });
    const constants = specConstants.map(({ id, bytes }) => `${id}=${bytes}`);
    const key = [
      entry.fn.id,
      entry.kind.name,
      entry.name,
      !tracking.tracksRounding,
      !tracking.opensRemainders,
      ...constants,
    ].join(' ');
    const executable = this.executables.get(key) ?? new Executable(new Program(entry, { ...tracking, specConstants }));
    this.executables.set(key, executable);
    return executable;
  }

  /** One run. What it leaves undefined has some value. */
  run(inputs: Inputs, settings: Partial<RunSettings> = {}): { kind: 'done'; outputs: Outputs } | Stop {
    return orStop(() => {
      const run = this.executableFor(inputs).run(inputs, { budget: DEFAULT_BUDGET, ...settings });
      return { kind: 'done' as const, outputs: outputsOf(run) };
    });
  }
}

export function compile(words: Uint32Array): CompiledShader {
  return new CompiledShader(readModule(words));
}

export function outputsOf({ contents }: Pick<Run, 'contents'>): Outputs {
  return new Map([...contents].map(([name, { bytes }]) => [name, bytes]));
}

/** For a module that is run only once. */
export function interpret(
  words: Uint32Array,
  inputs: Inputs,
  settings?: Partial<RunSettings>,
): ReturnType<CompiledShader['run']> {
  return compile(words).run(inputs, settings);
}
