import {
  type AppliedDecoration,
  decorationsOf,
  decorationValue,
  hasDecoration,
  WHOLE,
} from '../../spirv/decorations.ts';
import {
  BuiltIn,
  Capability,
  Decoration,
  ExecutionMode,
  ExecutionModel,
  Op,
  StorageClass,
} from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { StageSlot } from '../interface.ts';
import { unsupported } from '../machine/halt.ts';
import type { Layout } from '../machine/layouts.ts';
import type { Program } from '../machine/program.ts';
import { contentSlot } from '../machine/slots.ts';
import { type EntryPoint, modeOf } from './entry-point.ts';

export interface PlacedSlot extends StageSlot {
  /** The first of its cells in an invocation. */
  readonly cell: number;
  /** From those cells to the next vertex's or primitive's. */
  readonly stride: number;
  /** Its index in a built-in that is an array of floats, else 0. */
  readonly element: number;
  /** The vertex stream that a geometry shader emits it to. */
  readonly stream: number;
}

type Direction = StorageClass.Input | StorageClass.Output;

const LISTED: readonly unknown[] = [
  BuiltIn.ClipDistance,
  BuiltIn.CullDistance,
  BuiltIn.TessLevelOuter,
  BuiltIn.TessLevelInner,
];
const OF_VERTICES: readonly unknown[] = [
  BuiltIn.Position,
  BuiltIn.PointSize,
  BuiltIn.ClipDistance,
  BuiltIn.CullDistance,
];
export const PRIMITIVE_INDICES: readonly unknown[] = [
  BuiltIn.PrimitivePointIndicesEXT,
  BuiltIn.PrimitiveLineIndicesEXT,
  BuiltIn.PrimitiveTriangleIndicesEXT,
];
const OF_PRIMITIVES: readonly unknown[] = [
  ...PRIMITIVE_INDICES,
  BuiltIn.PrimitiveId,
  BuiltIn.Layer,
  BuiltIn.ViewportIndex,
  BuiltIn.CullPrimitiveEXT,
  BuiltIn.PrimitiveShadingRateKHR,
];

/** A payload is a task shader's output and a mesh shader's input. */
export function directionOf({ kind }: EntryPoint, storage: StorageClass | undefined): Direction | undefined {
  if (storage === StorageClass.TaskPayloadWorkgroupEXT)
    return kind.model === ExecutionModel.TaskEXT ? StorageClass.Output : StorageClass.Input;
  return storage === StorageClass.Input || storage === StorageClass.Output ? storage : undefined;
}

/** Whether the variable, or a member of its block, has the decoration. */
function isMarked(program: Program, variable: Id, decoration: Decoration): boolean {
  let layout = program.pointeeOf(variable);
  while (layout.element) layout = layout.element;
  return [variable, layout.type].some((id) => hasDecoration(program.module, id, decoration));
}

/** Whether the variable is an array with an element for each vertex or primitive. */
function isArrayed(program: Program, { kind: { model } }: EntryPoint, variable: Id): boolean {
  const storage = program.storageOf(variable);
  if (model === ExecutionModel.MeshEXT) return storage === StorageClass.Output;
  if (model === ExecutionModel.Fragment) return isMarked(program, variable, Decoration.PerVertexKHR);
  const takesPrimitives = model === ExecutionModel.TessellationEvaluation || model === ExecutionModel.Geometry;
  if (model !== ExecutionModel.TessellationControl && !(takesPrimitives && storage === StorageClass.Input))
    return false;
  const builtIn = decorationValue(program.module, variable, Decoration.BuiltIn);
  return builtIn === undefined ? !isMarked(program, variable, Decoration.Patch) : OF_VERTICES.includes(builtIn);
}

interface Qualifiers {
  location: number;
  component: number;
  builtIn: BuiltIn | undefined;
  isFlat: boolean;
  stream: number;
}

function qualify(qualifiers: Qualifiers, decorations: readonly AppliedDecoration[], wanted: number): void {
  for (const { decoration, member, literals } of decorations) {
    if (member !== wanted) continue;
    if (decoration === Decoration.Location) qualifiers.location = literals[0];
    else if (decoration === Decoration.Component) qualifiers.component = literals[0];
    else if (decoration === Decoration.BuiltIn) qualifiers.builtIn = literals[0];
    else if (decoration === Decoration.Flat) qualifiers.isFlat = true;
    else if (decoration === Decoration.Stream) qualifiers.stream = literals[0];
    else if (decoration === Decoration.Index && literals[0] !== 0) unsupported('the Index decoration');
  }
}

function slotsOfVariable(program: Program, entry: EntryPoint, variable: Id, slots: PlacedSlot[]): void {
  const state: Qualifiers = { location: 0, component: 0, builtIn: undefined, isFlat: false, stream: 0 };
  const whole = program.pointeeOf(variable);
  const each = isArrayed(program, entry, variable)
    ? (whole.element ?? unsupported('a per-vertex variable that is no array'))
    : whole;
  const [arrayLength, stride] = each === whole ? [0, 0] : [whole.length, whole.stride];
  const isPayload = program.storageOf(variable) === StorageClass.TaskPayloadWorkgroupEXT;
  const isOfMesh = entry.kind.model === ExecutionModel.MeshEXT && arrayLength > 0;
  const add = ({ scalar, cells }: Layout, cell: number, path: number[], component: number): void => {
    const { builtIn, isFlat, stream } = state;
    const element = LISTED.includes(builtIn) ? path[path.length - 1] : undefined;
    const name =
      builtIn === undefined
        ? `${isPayload ? 'payload' : 'location'} ${state.location}`
        : BuiltIn[builtIn] + (element === undefined ? '' : ` ${element}`);
    slots.push({
      name,
      location: builtIn === undefined && !isPayload ? state.location : -1,
      builtIn,
      component,
      type: scalar.name,
      count: cells,
      isFlat,
      arrayLength,
      isPerPrimitive:
        isOfMesh && (OF_PRIMITIVES.includes(builtIn) || isMarked(program, variable, Decoration.PerPrimitiveEXT)),
      variable,
      path,
      cell,
      stride,
      element: element ?? 0,
      stream,
    });
  };
  const visit = (layout: Layout, cell: number, path: number[]): void => {
    if (layout.opcode > Op.TypeVector) {
      if (layout.length === 0) unsupported('an input or output that is no number');
      const { isFlat, component, stream } = state;
      for (let index = 0; index < layout.length; index++) {
        Object.assign(state, { isFlat, component, stream });
        if (!layout.element) qualify(state, decorationsOf(program.module, layout.type), index);
        visit(layout.partAt(index), cell + layout.offsetAt(index), [...path, index]);
      }
    } else if (layout.element && layout.scalar.width === 64 && layout.cells > 2) {
      // It takes two locations.
      for (let index = 0; index < layout.cells; index++) {
        add(layout.element, cell + index, [...path, index], 2 * (index % 2));
        if (index === 1 || index === layout.cells - 1) state.location++;
      }
    } else {
      add(layout, cell, path, state.component);
      state.location++;
    }
  };
  qualify(state, decorationsOf(program.module, variable), WHOLE);
  visit(each, contentSlot(program.slot(variable)), []);
}

/** An inputs file has one entry for each location and component, which must suit all that read it. */
function haveUnlikeTwins(slots: readonly StageSlot[]): boolean {
  const placeOf = ({ location, component }: StageSlot): string => `${location} ${component}`;
  const kindOf = ({ type, count, isFlat }: StageSlot): string => `${type} ${count} ${isFlat}`;
  const kinds = new Map(slots.map((slot) => [placeOf(slot), kindOf(slot)]));
  return slots.some((slot) => slot.location >= 0 && kinds.get(placeOf(slot)) !== kindOf(slot));
}

/** Built-ins included. */
export function stageSlotsOf(program: Program, entry: EntryPoint, direction: Direction): PlacedSlot[] {
  const slots: PlacedSlot[] = [];
  for (const variable of new Set(entry.variables))
    if (directionOf(entry, program.storageOf(variable)) === direction) slotsOfVariable(program, entry, variable, slots);
  const rateOf = ({ arrayLength, isPerPrimitive }: StageSlot): number =>
    Math.sign(arrayLength) + Number(isPerPrimitive);
  const rates = new Map(slots.map((slot) => [slot.name, rateOf(slot)]));
  if (slots.some((slot) => rates.get(slot.name) !== rateOf(slot)))
    unsupported('a location that belongs both to each vertex and to the whole primitive');
  if (direction === StorageClass.Input && haveUnlikeTwins(slots)) unsupported('inputs of two kinds at one location');
  return slots;
}

const POINT_SIZE_CAPABILITIES: Readonly<Partial<Record<ExecutionModel, Capability>>> = {
  [ExecutionModel.TessellationControl]: Capability.TessellationPointSize,
  [ExecutionModel.TessellationEvaluation]: Capability.TessellationPointSize,
  [ExecutionModel.Geometry]: Capability.GeometryPointSize,
};

/** Whether one stage can hand this to the next. A block may list built-ins that the module has no right to use. */
export function isCaptured(entry: EntryPoint, { builtIn }: StageSlot): boolean {
  const { module } = entry.fn;
  if (builtIn === BuiltIn.ClipDistance) return module.declares(Capability.ClipDistance);
  if (builtIn === BuiltIn.CullDistance) return module.declares(Capability.CullDistance);
  if (builtIn === BuiltIn.FragDepth || builtIn === BuiltIn.FragStencilRefEXT)
    return !modeOf(entry, ExecutionMode.EarlyFragmentTests);
  const needed = builtIn === BuiltIn.PointSize ? POINT_SIZE_CAPABILITIES[entry.kind.model] : undefined;
  if (needed !== undefined) return module.declares(needed);
  return builtIn === undefined || [OF_VERTICES, OF_PRIMITIVES, LISTED].some((list) => list.includes(builtIn));
}
