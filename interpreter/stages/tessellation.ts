import { decorationValue } from '../../spirv/decorations.ts';
import { BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isAccessChain } from '../../spirv/opcodes.ts';
import { primitiveCount } from '../inputs.ts';
import { Place } from '../machine/environment.ts';
import type { Lane } from '../machine/lane.ts';
import { MemoryClass } from '../machine/ordering.ts';
import type { Program } from '../machine/program.ts';
import type { CellRegion } from '../machine/regions.ts';
import { OPEN } from '../machine/scalars.ts';
import { vertexSchedules } from '../machine/schedule.ts';
import type { BuiltInSource, StageKind } from '../machine/stage.ts';
import { modeOf } from '../reflection/entry-point.ts';
import { supplier } from './supply.ts';
import { type Tessellation, tessellationOf } from './tessellator.ts';

/** Every device takes patches of so many vertices. */
const LARGEST_PATCH = 32;
const USUAL_PATCH = 4;
/** Vulkan sets no bound, and tessellators work with 16 bits of fraction. */
const COORDINATE_ERROR = 2 ** -14;

function isInvocationId(module: Module, index: Id): boolean {
  const { opcode, operands } = module.definition(index) as Instruction;
  return opcode === Op.Load && decorationValue(module, operands[0], Decoration.BuiltIn) === BuiltIn.InvocationId;
}

/** The vertices of the patch that a control shader writes. Only the evaluation shader may have said. */
export function outputPatchSizeOf({ entry, outputSlots }: Pick<Program, 'entry' | 'outputSlots'>): number {
  const lengths = outputSlots.map(({ arrayLength }) => arrayLength || LARGEST_PATCH);
  return modeOf(entry, ExecutionMode.OutputVertices)?.[0] ?? Math.min(USUAL_PATCH, ...lengths);
}

/** GLSL declares the largest patch whatever it reads, so a smaller one is taken where the indexes allow. */
function patchSizeOf(program: Program, least: number): number {
  const { module, inputSlots } = program;
  const arrays = inputSlots.filter(({ arrayLength }) => arrayLength > 0);
  const declared = Math.min(LARGEST_PATCH, ...arrays.map(({ arrayLength }) => arrayLength));
  const indexes = arrays.flatMap(({ variable }) =>
    module.usersOf(variable).flatMap(({ opcode, operands }) => (isAccessChain(opcode) ? operands.slice(1, 2) : [])),
  );
  const needs = indexes.map((index) => {
    if (module.opcodeOf(index) === Op.Constant) return program.constantOf(index) + 1;
    return isInvocationId(module, index) ? least : declared;
  });
  return declared < LARGEST_PATCH ? declared : Math.min(declared, Math.max(least, ...new Set(needs)));
}

export const tessellationControl: StageKind = {
  name: 'tessellation-control',
  model: ExecutionModel.TessellationControl,
  sharedOutputs: MemoryClass.Output,
  primitiveSizeOf: (program) => patchSizeOf(program, Math.max(USUAL_PATCH, outputPatchSizeOf(program))),
  nameOfRow: (row, _, { arrayLength }) => `${arrayLength > 0 ? 'vertex' : 'patch'} ${row}`,

  schedulesAfter(traits) {
    const { always, onDevices } = vertexSchedules(traits);
    // Part of a patch cannot run again alone, as it may wait for the rest.
    return { always: always.filter(({ repeats }) => repeats <= 1), onDevices };
  },

  begin(environment, inputs, outputs) {
    const { program, regions } = environment;
    const groupSize = outputPatchSizeOf(program);
    const patchOf = ({ index }: Lane): number => Math.floor(index / groupSize);
    const sources: Partial<Record<BuiltIn, BuiltInSource>> = {
      [BuiltIn.InvocationId]: ({ localIndex }) => [localIndex],
      [BuiltIn.PrimitiveId]: (lane) => [patchOf(lane)],
      [BuiltIn.PatchVertices]: () => [inputs.primitiveSize],
    };
    const { capturedSlots } = program;
    // A subgroup may also hold invocations of other patches, which no schedule tries.
    environment.hasOpenSubgroups = true;
    return {
      count: primitiveCount(inputs) * groupSize,
      groupSize,
      builtIn: (builtIn) => sources[builtIn],
      input: supplier(program, inputs, patchOf),
      finishGroup(patch) {
        const shared = regions[Place.Outputs] as CellRegion;
        outputs.write(
          patch,
          shared,
          false,
          capturedSlots.filter(({ arrayLength }) => arrayLength === 0),
        );
        for (let vertex = 0; vertex < groupSize; vertex++) {
          const slots = capturedSlots.filter(({ arrayLength }) => vertex < arrayLength);
          outputs.write(patch * groupSize + vertex, shared, false, slots, vertex);
        }
      },
    };
  },
};

function doubtOfBuiltIn({ domain }: Tessellation, builtIn: BuiltIn, at: number, value: number): number {
  if (builtIn === BuiltIn.TessCoord) return Number.isInteger(value) ? 0 : COORDINATE_ERROR;
  // A level that the domain has no use for need not be kept.
  const inner = domain === ExecutionMode.Quads ? 2 : domain === ExecutionMode.Triangles ? 1 : 0;
  if (builtIn === BuiltIn.TessLevelInner) return at < inner ? 0 : OPEN;
  return builtIn === BuiltIn.TessLevelOuter && at >= inner + 2 ? OPEN : 0;
}

export const tessellationEvaluation: StageKind = {
  name: 'tessellation-evaluation',
  model: ExecutionModel.TessellationEvaluation,
  primitiveSizeOf: (program) =>
    modeOf(program.entry, ExecutionMode.OutputVertices)?.[0] ?? patchSizeOf(program, USUAL_PATCH),
  nameOfRow: (row) => `vertex ${row}`,
  schedulesAfter: vertexSchedules,

  begin(environment, inputs, outputs) {
    const { program, schedule } = environment;
    const tessellation = tessellationOf(program.entry);
    const { level, parts, points } = tessellation;
    const patchOf = ({ index }: Lane): number => Math.floor(index / points.length);
    const levels: BuiltInSource = () => [level, level, level, level];
    const sources: Partial<Record<BuiltIn, BuiltInSource>> = {
      [BuiltIn.TessCoord]: ({ index }) => points[index % points.length].map((part) => Math.fround(part / parts)),
      [BuiltIn.TessLevelOuter]: levels,
      [BuiltIn.TessLevelInner]: levels,
      [BuiltIn.PrimitiveId]: (lane) => [patchOf(lane)],
      [BuiltIn.PatchVertices]: () => [inputs.primitiveSize],
    };
    // The tessellator makes vertices in any order, and any of them several times.
    environment.hasOpenSubgroups = true;
    return {
      count: primitiveCount(inputs) * points.length,
      groupSize: schedule.subgroupSize,
      builtIn: (builtIn) => sources[builtIn],
      doubtOfBuiltIn: (builtIn, at, value) => doubtOfBuiltIn(tessellation, builtIn, at, value),
      input: supplier(program, inputs, patchOf),
      finish: (lane) => outputs.write(lane.index, lane, lane.isLost),
    };
  },
};
