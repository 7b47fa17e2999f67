// What the machine asks of a stage. The stages themselves are in ../stages.
import { BuiltIn, type ExecutionModel } from '../../spirv/enums.generated.ts';
import type { Inputs } from '../inputs.ts';
import type { Stage } from '../interface.ts';
import type { OperationTable } from '../operations/table.ts';
import type { PlacedSlot } from '../reflection/stage-slots.ts';
import { commonBuiltIn } from './built-ins.ts';
import { type Environment, Place } from './environment.ts';
import type { Lane, Operation } from './lane.ts';
import type { Schedules } from './schedule.ts';
import type { StageOutputs } from './stage-outputs.ts';

export interface StageKind {
  readonly name: Stage;
  readonly model: ExecutionModel;
  /** Whether its invocations come in fours that can take derivatives. */
  readonly hasQuads?: boolean;
  /** Whether the invocations of a group write the same output variables. They then lie at `Place.Outputs`. */
  readonly sharesOutputs?: boolean;
  /** Instructions that only this stage has, such as one that adds a row to `Environment.outputs`. */
  readonly operations?: OperationTable;
  /** The other schedules to try, after a run with these bits of `Trait`. */
  schedulesAfter(traits: number): Schedules;
  /** What to call a row of its outputs. */
  nameOfRow(row: number, inputs: Inputs): string;
  begin(environment: Environment, inputs: Inputs, outputs: StageOutputs): Invocations;
}

/** The components of an input built-in. */
export type BuiltInSource = (lane: Lane) => readonly number[];

/** One run of a stage. */
export interface Invocations {
  readonly count: number;
  /** How many of them share workgroup memory and barriers. */
  readonly groupSize: number;
  /** For the built-ins that are the stage's own. */
  builtIn(builtIn: BuiltIn): BuiltInSource | undefined;
  /** How far a component of such a built-in may be off. */
  doubtOfBuiltIn?(builtIn: BuiltIn, component: number): number;
  /** What fills one component of an input that has a location, if the inputs give it. */
  input?(slot: PlacedSlot, component: number): Operation | undefined;
  finish?(lane: Lane): void;
  finishGroup?(group: number): void;
}

function builtInFiller(environment: Environment, invocations: Invocations, slot: PlacedSlot): Operation | undefined {
  const { cell, count } = slot;
  const builtIn = slot.builtIn as BuiltIn;
  const source = invocations.builtIn(builtIn) ?? commonBuiltIn(builtIn, environment);
  if (!source) return undefined;
  const doubts = Array.from({ length: count }, (_, at) => invocations.doubtOfBuiltIn?.(builtIn, at) ?? 0);
  if (builtIn === BuiltIn.HelperInvocation) environment.helperCells.push(cell);
  return (lane) => {
    const components = source(lane);
    for (let at = 0; at < count; at++) {
      lane.values[cell + at] = components[at];
      lane.doubts[cell + at] = doubts[at];
    }
  };
}

/** Answers what fills each invocation's input variables. One that cannot be filled stays unbound. */
export function bindStageInputs(environment: Environment, invocations: Invocations): Operation[] {
  const { program, globals } = environment;
  const fillers: Operation[] = [];
  for (const { variable } of program.inputSlots) globals.values[program.slot(variable)] = Place.Own;
  for (const slot of program.inputSlots) {
    const parts =
      slot.builtIn === undefined
        ? Array.from({ length: slot.count }, (_, at) => invocations.input?.(slot, at))
        : [builtInFiller(environment, invocations, slot)];
    if (parts.every((part) => part !== undefined)) fillers.push(...parts);
    else globals.values[program.slot(slot.variable)] = Place.Unbound;
  }
  return fillers;
}
