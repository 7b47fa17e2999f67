import { ExecutionMode, ExecutionModel, Op } from '../../spirv/enums.generated.ts';
import type { Module } from '../../spirv/module.ts';
import { ZERO } from '../floats/reals.ts';
import type { Real } from '../floats/terms.ts';
import { type Environment, Place } from '../machine/environment.ts';
import { undefinedBehaviour } from '../machine/halt.ts';
import { doubtOfCells } from '../machine/lane.ts';
import { MemoryClass } from '../machine/ordering.ts';
import type { Program } from '../machine/program.ts';
import type { CellRegion } from '../machine/regions.ts';
import { commonSchedules } from '../machine/schedule.ts';
import type { StageKind } from '../machine/stage.ts';
import { Tally } from '../outputs.ts';
import { type EntryPoint, modeOf } from '../reflection/entry-point.ts';
import { PRIMITIVE_INDICES } from '../reflection/stage-slots.ts';
import { dispatch } from './compute.ts';
import { supplier } from './supply.ts';

/** Every device can launch so many mesh workgroups, along one axis and in all. */
const MOST_ALONG_AXIS = 65535;
const MOST_IN_ALL = 2 ** 22;

/** Whether rounding decides if an invocation of the group meets the others. */
function isUnreliable({ unreliable, groupSize }: Environment, group: number): boolean {
  return [...unreliable].some((index) => Math.floor(index / groupSize) === group);
}

/** A task shader may have a payload, and launch its mesh workgroups without it. */
export function handsOnPayload(module: Module): boolean {
  return module.withOpcode(Op.EmitMeshTasksEXT).every(({ operands }) => operands.length > 3);
}

export const task: StageKind = {
  name: 'task',
  model: ExecutionModel.TaskEXT,
  sharedOutputs: MemoryClass.Workgroup,
  tallies: [{ name: Tally.MeshWorkgroups, count: 3, item: 'workgroup' }],
  nameOfRow: (row) => `workgroup ${row}`,
  schedulesAfter: (traits) => commonSchedules(traits, 128),

  begin(environment, inputs, outputs) {
    const isHandedOn = handsOnPayload(environment.program.module);
    let announced: readonly Real[] | undefined;
    return {
      ...dispatch(environment.program.workgroupSize, inputs),
      announce(counts) {
        const [x, y, z] = counts.map(({ value }) => value);
        if (Math.max(x, y, z) > MOST_ALONG_AXIS || x * y * z > MOST_IN_ALL)
          undefinedBehaviour('more mesh workgroups than a device need launch');
        announced = counts;
      },
      finishGroup(group) {
        const counts = announced ?? undefinedBehaviour('a task workgroup ends without OpEmitMeshTasksEXT');
        const isOpen = isUnreliable(environment, group);
        const isUnread = !isHandedOn || counts.some(({ value }) => value === 0);
        outputs.tally(Tally.MeshWorkgroups, group, counts, isOpen);
        outputs.write(group, environment.regions[Place.Outputs] as CellRegion, isOpen || isUnread);
        announced = undefined;
      },
    };
  },
};

/** How many vertices and primitives a workgroup may make. */
export function meshLimitsOf(entry: EntryPoint): number[] {
  return [ExecutionMode.OutputVertices, ExecutionMode.OutputPrimitivesEXT].map((mode) => modeOf(entry, mode)?.[0] ?? 0);
}

interface Mesh {
  readonly counts: readonly Real[];
  readonly shared: CellRegion;
  readonly isOpen: boolean;
}

function checkMesh({ outputSlots }: Program, { counts, shared }: Mesh): void {
  const written = new Set(shared.races.places);
  for (const { builtIn, cell, count, stride, arrayLength, isPerPrimitive } of outputSlots) {
    const made = counts[Number(isPerPrimitive)].value;
    for (let index = made; index < arrayLength; index++)
      for (let at = 0; at < count; at++)
        if (written.has(cell + index * stride + at))
          undefinedBehaviour(
            `a write to ${isPerPrimitive ? 'primitive' : 'vertex'} ${index} of a mesh that has ${made}`,
          );
    for (let index = 0; PRIMITIVE_INDICES.includes(builtIn) && index < Math.min(made, arrayLength); index++) {
      const start = cell + index * stride;
      const isOutside = shared.values.subarray(start, start + count).some((vertex) => vertex >= counts[0].value);
      if (isOutside || Number.isNaN(doubtOfCells(shared, start, count)))
        undefinedBehaviour(`primitive ${index} names a vertex that its mesh does not have`);
    }
  }
}

export const mesh: StageKind = {
  name: 'mesh',
  model: ExecutionModel.MeshEXT,
  sharedOutputs: MemoryClass.Output,
  tallies: [{ name: Tally.MeshSize, count: 2, item: 'workgroup' }],
  nameOfRow: (row, _, { isPerPrimitive }) => `${isPerPrimitive ? 'primitive' : 'vertex'} ${row}`,
  schedulesAfter: (traits) => commonSchedules(traits, 128),

  begin(environment, inputs, outputs) {
    const { program, regions } = environment;
    const limits = meshLimitsOf(program.entry);
    const meshes: Mesh[] = [];
    let announced: readonly Real[] | undefined;
    return {
      ...dispatch(program.workgroupSize, inputs),
      input: supplier(program, inputs, () => 0),
      announce(counts) {
        if (announced) undefinedBehaviour('the size of a mesh is set twice');
        if (regions[Place.Outputs]?.races?.places.length)
          undefinedBehaviour('an output is written before the size of the mesh is set');
        if (counts.some(({ value }, at) => value > limits[at]))
          undefinedBehaviour('a mesh is larger than was declared');
        announced = counts;
      },
      finishGroup(group) {
        const counts = announced ?? [ZERO, ZERO];
        const isOpen = isUnreliable(environment, group) || counts.some(({ doubt }) => doubt !== 0);
        meshes[group] = { counts, shared: regions[Place.Outputs] as CellRegion, isOpen };
        checkMesh(program, meshes[group]);
        announced = undefined;
      },
      finishRun() {
        const rows = [0, 0];
        for (const [group, { counts, shared, isOpen }] of meshes.entries()) {
          // One that may be larger or smaller moves all that follow.
          outputs.isLengthOpen ||= isOpen;
          outputs.tally(Tally.MeshSize, group, counts, isOpen);
          for (const [rate, { value: made }] of counts.entries()) {
            const slots = program.capturedSlots.filter(({ isPerPrimitive }) => Number(isPerPrimitive) === rate);
            for (let index = 0; index < made; index++)
              outputs.write(
                rows[rate]++,
                shared,
                outputs.isLengthOpen,
                slots.filter(({ arrayLength }) => index < arrayLength),
                index,
              );
          }
        }
      },
    };
  },
};
