// Barriers, derivatives and demotion.
import { ExecutionModel, MemorySemantics, Op, Scope } from '../../spirv/enums.generated.ts';
import { exact } from '../floats/reals.ts';
import { ABSOLUTE } from '../floats/rules.ts';
import type { Real } from '../floats/terms.ts';
import { type Collective, fillCells, type Lane, realAt, setReal } from '../machine/lane.ts';
import { acquireBarrier, meet, releaseBarrier, semanticsOf } from '../machine/ordering.ts';
import { OPEN, UNDEFINED } from '../machine/scalars.ts';
import { Trait } from '../machine/schedule.ts';
import { semanticsAt } from './access.ts';
import type { CollectiveTable, Compiler, OperationTable } from './table.ts';

/** The bit of an invocation's place in its quad that says which column, or which row, it is in. */
export const ACROSS = 1;
export const DOWN = 2;

function derivative(axes: readonly number[], isFine: boolean): Compiler<Collective> {
  return (program, { id, operands }) => {
    const { cells, scalar } = program.layoutOf(id);
    const reals = program.realsFor(id, scalar.width);
    const [to, from] = [program.slot(id), program.slot(operands[0])];
    const along = (quad: readonly Lane[], place: number, axis: number, slot: number): Real => {
      const through = (corner: number) =>
        reals.subtract(realAt(quad[corner | axis], slot), realAt(quad[corner & ~axis], slot));
      return isFine ? through(place) : reals.either(through(0), () => through(3));
    };
    return {
      scope: 'quad',
      run(quad) {
        const { environment } = quad[0];
        environment.traits |= Trait.Derivatives;
        const first = quad[0].index & ~3;
        const isOpen = [0, 1, 2, 3].some((corner) => environment.unreliable.has(first + corner));
        for (const [place, lane] of quad.entries()) {
          if (quad.length < 4) fillCells(lane, to, cells, isOpen ? OPEN : UNDEFINED);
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

const ANY_MEMORY =
  MemorySemantics.UniformMemory |
  MemorySemantics.WorkgroupMemory |
  MemorySemantics.ImageMemory |
  MemorySemantics.OutputMemory;
/** Outside Vulkan's own memory model, a control barrier orders a patch's outputs without naming them. */
const RELEASE_OUTPUTS = semanticsOf(
  Scope.Workgroup,
  MemorySemantics.Release | MemorySemantics.OutputMemory,
  false,
).release;
const ACQUIRE_ALL = semanticsOf(Scope.Device, MemorySemantics.Acquire | ANY_MEMORY, false).acquire;

export const CONVERGENT_COLLECTIVES: CollectiveTable = {
  [Op.ControlBarrier]: (program, { operands }) => {
    const isWorkgroup = program.constantOf(operands[0]) !== Scope.Subgroup;
    const { release, acquire: named } = semanticsAt(program, operands[1], operands[2]);
    const { hasVulkanMemoryModel, entry } = program;
    const ordersOutputs = entry.kind.model === ExecutionModel.TessellationControl && !hasVulkanMemoryModel;
    const releases = [release, ordersOutputs ? RELEASE_OUTPUTS : undefined];
    // In the GLSL450 model, a memory barrier before the control barrier is enough.
    const acquire = program.tracksRounding && hasVulkanMemoryModel ? named : ACQUIRE_ALL;
    return {
      scope: isWorkgroup ? 'workgroup' : 'subgroup',
      run(lanes) {
        if (!isWorkgroup) lanes[0].environment.traits |= Trait.Subgroups;
        for (const fence of releases) if (fence) for (const lane of lanes) releaseBarrier(lane, fence);
        meet(lanes);
        if (acquire) for (const lane of lanes) acquireBarrier(lane, acquire);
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

export const CONVERGENCE_OPERATIONS: OperationTable = {
  [Op.MemoryBarrier]: (program, { operands }) => {
    const { release, acquire } = semanticsAt(program, operands[0], operands[1]);
    return (lane) => {
      if (acquire) acquireBarrier(lane, acquire);
      if (release) releaseBarrier(lane, release);
    };
  },
  [Op.DemoteToHelperInvocation]: () => (lane) => {
    lane.isDiscarded = true;
    for (const cell of lane.environment.helperCells) lane.values[cell] = 1;
  },
  [Op.IsHelperInvocationEXT]: (program, { id }) => {
    const to = program.slot(id);
    return (lane) => {
      lane.environment.traits |= Trait.AsksIfHelper;
      setReal(lane, to, exact(Number(lane.isDiscarded)));
    };
  },
};
