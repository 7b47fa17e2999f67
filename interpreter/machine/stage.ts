// What the machine asks of a stage. The stages themselves are in ../stages.
import { BuiltIn, type ExecutionModel } from '../../spirv/enums.generated.ts';
import type { Real } from '../floats/terms.ts';
import type { Inputs } from '../inputs.ts';
import type { Stage, StageSlot } from '../interface.ts';
import type { OperationTable } from '../operations/table.ts';
import type { Tally } from '../outputs.ts';
import type { EntryPoint } from '../reflection/entry-point.ts';
import type { PlacedSlot } from '../reflection/stage-slots.ts';
import { commonBuiltIn } from './built-ins.ts';
import { type Environment, Place } from './environment.ts';
import type { Lane, Operation } from './lane.ts';
import type { MemoryClass } from './ordering.ts';
import type { Program } from './program.ts';
import type { Schedules } from './schedule.ts';
import type { StageOutputs } from './stage-outputs.ts';

export interface StageKind {
  readonly name: Stage;
  readonly model: ExecutionModel;
  /** Whether its invocations come in fours that can take derivatives. */
  readonly hasQuads?: boolean;
  /** Set where the invocations of a group write the same output variables. They then lie at `Place.Outputs`. */
  readonly sharedOutputs?: MemoryClass;
  /** Instructions that only this stage has, and that decide what an invocation gives. */
  readonly operations?: OperationTable;
  readonly tallies?: readonly TallyKind[];
  /** As `ShaderInterface.primitiveSize`. */
  primitiveSizeOf?(program: Program): number;
  /** Whether a device may hand the shader its vertices in another order. */
  mayTurnPrimitives?(entry: EntryPoint): boolean;
  /** The other schedules to try, after a run with these bits of `Trait`. */
  schedulesAfter(traits: number): Schedules;
  /** What to call a row of one of its outputs. */
  nameOfRow(row: number, inputs: Inputs, slot: StageSlot): string;
  begin(environment: Environment, inputs: Inputs, outputs: StageOutputs): Invocations;
}

export interface TallyKind {
  readonly name: Tally;
  /** How many integers each row has. */
  readonly count: number;
  /** What a row stands for. */
  readonly item: string;
}

/** The components of an input built-in, or the elements of one that is an array. */
export type BuiltInSource = (lane: Lane) => readonly number[];

/** One run of a stage. */
export interface Invocations {
  readonly count: number;
  isHelper?(index: number): boolean;
  /** How many of them share workgroup memory and barriers. */
  readonly groupSize: number;
  /** For the built-ins that are the stage's own. */
  builtIn(builtIn: BuiltIn): BuiltInSource | undefined;
  /** How far a component of such a built-in may be off. */
  doubtOfBuiltIn?(builtIn: BuiltIn, component: number, value: number): number;
  /** What fills one component of an input that an earlier stage or a vertex buffer gives, if the inputs have it. */
  input?(slot: PlacedSlot, component: number): Operation | undefined;
  finish?(lane: Lane): void;
  finishGroup?(group: number): void;
  finishRun?(): void;
  /** Where a fragment lies. */
  pixelOf?(lane: Lane): readonly [x: number, y: number];
  /** Told the operands of OpSetMeshOutputsEXT or OpEmitMeshTasksEXT. */
  announce?(counts: readonly Real[]): void;
}

function builtInFiller(environment: Environment, invocations: Invocations, slot: PlacedSlot): Operation | undefined {
  const { cell, count, element } = slot;
  const builtIn = slot.builtIn as BuiltIn;
  const source = invocations.builtIn(builtIn) ?? commonBuiltIn(builtIn, environment);
  if (!source) return undefined;
  if (builtIn === BuiltIn.HelperInvocation) environment.helperCells.push(cell);
  return (lane) => {
    const components = source(lane);
    for (let at = 0; at < count; at++) {
      lane.values[cell + at] = components[element + at];
      lane.doubts[cell + at] = invocations.doubtOfBuiltIn?.(builtIn, element + at, components[element + at]) ?? 0;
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
      slot.builtIn === undefined || slot.arrayLength > 0
        ? Array.from({ length: slot.count }, (_, at) => invocations.input?.(slot, at))
        : [builtInFiller(environment, invocations, slot)];
    if (parts.every((part) => part !== undefined)) fillers.push(...parts);
    // A block may list built-ins that the earlier stage does not write. Those stay undefined.
    else if (slot.builtIn === undefined || slot.arrayLength === 0)
      globals.values[program.slot(slot.variable)] = Place.Unbound;
  }
  return fillers;
}
