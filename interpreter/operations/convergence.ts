// Barriers, derivatives and demotion.
import { Op, Scope } from '../../spirv/enums.generated.ts';
import { type Collective, fillCells, type Lane } from '../machine/lane.ts';
import { OPEN, UNDEFINED } from '../machine/scalars.ts';
import { ABSOLUTE, exact, type Real, Reals, realAt, setReal } from './rounding.ts';
import type { CollectiveTable, Compiler, OperationTable } from './table.ts';

/** The bit of an invocation's place in its quad that says which column, or which row, it is in. */
const ACROSS = 1;
const DOWN = 2;

function derivative(axes: readonly number[], isFine: boolean): Compiler<Collective> {
  return (program, { id, operands }) => {
    const { cells, scalar } = program.layoutOf(id);
    const reals = new Reals(scalar.width, program.tracksRounding);
    const [to, from] = [program.slot(id), program.slot(operands[0])];
    const along = (quad: readonly Lane[], place: number, axis: number, slot: number): Real => {
      const through = (corner: number) =>
        reals.subtract(realAt(quad[corner | axis], slot), realAt(quad[corner & ~axis], slot));
      return isFine ? through(place) : reals.either(through(0), () => through(3));
    };
    return {
      scope: 'quad',
      run(quad) {
        const isOpen = quad.some(({ index, environment }) => environment.strayed.has(index));
        for (const [place, lane] of quad.entries()) {
          if (quad.length < 4) fillCells(lane, to, cells, UNDEFINED);
          for (let cell = 0; quad.length === 4 && cell < cells; cell++) {
            const [x, y] = axes.map((axis) => along(quad, place, axis, from + cell));
            setReal(lane, to + cell, y ? reals.add(reals.apply(ABSOLUTE, x), reals.apply(ABSOLUTE, y)) : x);
            if (isOpen) lane.doubts[to + cell] += OPEN;
          }
        }
      },
    };
  };
}

export const CONVERGENT_COLLECTIVES: CollectiveTable = {
  [Op.ControlBarrier]: (program, { operands }) => {
    const isWorkgroup = program.constantOf(operands[0]) !== Scope.Subgroup;
    const { environment } = program;
    return {
      scope: isWorkgroup ? 'workgroup' : 'subgroup',
      run(lanes) {
        environment.heedsSchedule ||= !isWorkgroup;
        environment.clock++;
        for (const lane of lanes) lane[isWorkgroup ? 'workgroupSync' : 'subgroupSync'] = environment.clock;
      },
    };
  },
  [Op.DPdx]: derivative([ACROSS], false),
  [Op.DPdy]: derivative([DOWN], false),
  [Op.Fwidth]: derivative([ACROSS, DOWN], false),
  [Op.DPdxCoarse]: derivative([ACROSS], false),
  [Op.DPdyCoarse]: derivative([DOWN], false),
  [Op.FwidthCoarse]: derivative([ACROSS, DOWN], false),
  [Op.DPdxFine]: derivative([ACROSS], true),
  [Op.DPdyFine]: derivative([DOWN], true),
  [Op.FwidthFine]: derivative([ACROSS, DOWN], true),
};

export const DEMOTION_OPERATIONS: OperationTable = {
  [Op.DemoteToHelperInvocation]: () => (lane) => {
    lane.isDiscarded = true;
    for (const cell of lane.environment.helperCells) lane.values[cell] = 1;
  },
  [Op.IsHelperInvocationEXT]: (program, { id }) => {
    const to = program.slot(id);
    return (lane) => setReal(lane, to, exact(Number(lane.isDiscarded)));
  },
};
