import { type AppliedDecoration, decorationsOf, WHOLE } from '../../spirv/decorations.ts';
import { BuiltIn, Capability, Decoration, ExecutionMode, Op, type StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import { storageClassOf } from '../../spirv/types.ts';
import type { StageSlot } from '../interface.ts';
import { unsupported } from '../machine/halt.ts';
import type { Layout } from '../machine/layouts.ts';
import type { Program } from '../machine/program.ts';
import { contentSlot } from '../machine/slots.ts';
import { type EntryPoint, modeOf } from './entry-point.ts';

/** With the first of its cells in an invocation. */
export interface PlacedSlot extends StageSlot {
  readonly cell: number;
}

interface Qualifiers {
  location: number;
  component: number;
  builtIn: BuiltIn | undefined;
  isFlat: boolean;
}

function qualify(qualifiers: Qualifiers, decorations: readonly AppliedDecoration[], wanted: number): void {
  for (const { decoration, member, literals } of decorations) {
    if (member !== wanted) continue;
    if (decoration === Decoration.Location) qualifiers.location = literals[0];
    else if (decoration === Decoration.Component) qualifiers.component = literals[0];
    else if (decoration === Decoration.BuiltIn) qualifiers.builtIn = literals[0];
    else if (decoration === Decoration.Flat) qualifiers.isFlat = true;
    else if (decoration === Decoration.PerVertexKHR || (decoration === Decoration.Index && literals[0] !== 0))
      unsupported(`the ${Decoration[decoration]} decoration`);
  }
}

function slotsOfVariable(program: Program, variable: Id, slots: PlacedSlot[]): void {
  const state: Qualifiers = { location: 0, component: 0, builtIn: undefined, isFlat: false };
  const add = ({ scalar, cells }: Layout, cell: number, path: number[], component: number): void => {
    const { builtIn, isFlat } = state;
    const location = builtIn === undefined ? state.location : -1;
    const isListed = builtIn === BuiltIn.ClipDistance || builtIn === BuiltIn.CullDistance;
    const name =
      builtIn === undefined ? `location ${location}` : BuiltIn[builtIn] + (isListed ? ` ${path.at(-1)}` : '');
    slots.push({ name, location, builtIn, component, type: scalar.name, count: cells, isFlat, variable, path, cell });
  };
  const visit = (layout: Layout, cell: number, path: number[]): void => {
    if (layout.opcode > Op.TypeVector) {
      if (layout.length === 0) unsupported('an input or output that is no number');
      const { isFlat, component } = state;
      for (let index = 0; index < layout.length; index++) {
        Object.assign(state, { isFlat, component });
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
  visit(program.pointeeOf(variable), contentSlot(program.slot(variable)), []);
}

/** Built-ins included. */
export function stageSlotsOf(
  program: Program,
  entry: EntryPoint,
  storage: StorageClass.Input | StorageClass.Output,
): PlacedSlot[] {
  const { module } = program;
  const slots: PlacedSlot[] = [];
  for (const variable of new Set(entry.variables))
    if (storageClassOf(module, module.typeOf(variable)) === storage) slotsOfVariable(program, variable, slots);
  return slots;
}

/** Whether a driver's run can show this output. */
export function isCaptured(entry: EntryPoint, { builtIn }: StageSlot): boolean {
  const { module } = entry.fn;
  if (builtIn === BuiltIn.ClipDistance) return module.declares(Capability.ClipDistance);
  if (builtIn === BuiltIn.CullDistance) return module.declares(Capability.CullDistance);
  if (builtIn === BuiltIn.FragDepth) return !modeOf(entry, ExecutionMode.EarlyFragmentTests);
  return builtIn === undefined || builtIn === BuiltIn.Position || builtIn === BuiltIn.PointSize;
}
