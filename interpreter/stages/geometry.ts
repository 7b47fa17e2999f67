import { BuiltIn, ExecutionMode, ExecutionModel, Op } from '../../spirv/enums.generated.ts';
import { exact } from '../floats/reals.ts';
import { primitiveCount } from '../inputs.ts';
import { undefinedBehaviour, unsupported } from '../machine/halt.ts';
import { fillCells, type Lane, type Registers } from '../machine/lane.ts';
import { UNDEFINED } from '../machine/scalars.ts';
import { vertexSchedules } from '../machine/schedule.ts';
import type { BuiltInSource, StageKind } from '../machine/stage.ts';
import type { Compiler } from '../operations/table.ts';
import { Tally } from '../outputs.ts';
import { type EntryPoint, modeOf } from '../reflection/entry-point.ts';
import { supplier } from './supply.ts';

const INPUT_SIZES = [
  [ExecutionMode.InputPoints, 1],
  [ExecutionMode.InputLines, 2],
  [ExecutionMode.Triangles, 3],
  [ExecutionMode.InputLinesAdjacency, 4],
  [ExecutionMode.InputTrianglesAdjacency, 6],
] as const;

function inputSizeOf(entry: EntryPoint): number {
  return (
    INPUT_SIZES.find(([mode]) => modeOf(entry, mode))?.[1] ?? unsupported('a geometry shader with no input primitive')
  );
}

/** The fewest vertices of a strip that make a primitive. */
export function shortestStripOf(entry: EntryPoint): number {
  return modeOf(entry, ExecutionMode.OutputTriangleStrip) ? 3 : modeOf(entry, ExecutionMode.OutputLineStrip) ? 2 : 1;
}

export function instancesOf(entry: EntryPoint): number {
  return modeOf(entry, ExecutionMode.Invocations)?.[0] ?? 1;
}

interface Vertex extends Registers {
  readonly stream: number;
  /** The vertices that were emitted with it, and that count only if there are enough of them. */
  readonly strip: Vertex[];
}

/** What one invocation has emitted. */
class Emission {
  readonly vertices: Vertex[] = [];
  /** By stream, the strip that is not yet ended. */
  readonly strips = new Map<number, Vertex[]>();
}

const emissions = new WeakMap<Lane, Emission>();

const emitVertex: Compiler = (program, { operands }) => {
  const { entry, globalCells, outputSlots } = program;
  const stream = operands.length > 0 ? program.constantOf(operands[0]) : 0;
  const most = modeOf(entry, ExecutionMode.OutputVertices)?.[0] ?? 0;
  const makesPoints = shortestStripOf(entry) === 1;
  return (lane) => {
    const emission = emissions.get(lane) ?? new Emission();
    emissions.set(lane, emission);
    const strip = makesPoints ? [] : (emission.strips.get(stream) ?? []);
    const vertex = {
      values: lane.values.slice(0, globalCells),
      doubts: lane.doubts.slice(0, globalCells),
      stream,
      strip,
    };
    if (emission.vertices.push(vertex) > most)
      undefinedBehaviour(`more than the ${most} declared vertices are emitted`);
    strip.push(vertex);
    emission.strips.set(stream, strip);
    for (const slot of outputSlots) {
      fillCells(lane, slot.cell, slot.count, UNDEFINED);
      if (slot.stream !== stream) fillCells(vertex, slot.cell, slot.count, UNDEFINED);
    }
  };
};

const endPrimitive: Compiler = (program, { operands }) => {
  const stream = operands.length > 0 ? program.constantOf(operands[0]) : 0;
  return (lane) => {
    emissions.get(lane)?.strips.delete(stream);
  };
};

export const geometry: StageKind = {
  name: 'geometry',
  model: ExecutionModel.Geometry,
  operations: {
    [Op.EmitVertex]: emitVertex,
    [Op.EmitStreamVertex]: emitVertex,
    [Op.EndPrimitive]: endPrimitive,
    [Op.EndStreamPrimitive]: endPrimitive,
  },
  tallies: [
    { name: Tally.Vertices, count: 1, item: 'invocation' },
    { name: Tally.Strips, count: 2, item: 'vertex' },
  ],
  primitiveSizeOf: ({ entry }) => inputSizeOf(entry),
  mayTurnPrimitives: (entry) => inputSizeOf(entry) % 3 === 0,
  nameOfRow: (row) => `vertex ${row}`,
  schedulesAfter: vertexSchedules,

  begin({ program, schedule }, inputs, outputs) {
    const [instances, shortest] = [instancesOf(program.entry), shortestStripOf(program.entry)];
    const primitiveOf = ({ index }: Lane): number => Math.floor(index / instances);
    const sources: Partial<Record<BuiltIn, BuiltInSource>> = {
      [BuiltIn.InvocationId]: ({ index }) => [index % instances],
      [BuiltIn.PrimitiveId]: (lane) => [primitiveOf(lane)],
    };
    const results: { vertices: readonly Vertex[]; isLost: boolean }[] = [];
    return {
      count: primitiveCount(inputs) * instances,
      groupSize: schedule.subgroupSize,
      builtIn: (builtIn) => sources[builtIn],
      input: supplier(program, inputs, primitiveOf),
      finish(lane) {
        const whole = emissions.get(lane)?.vertices.filter(({ strip }) => strip.length >= shortest) ?? [];
        results[lane.index] = { vertices: whole.sort((a, b) => a.stream - b.stream), isLost: lane.isLost };
        emissions.delete(lane);
      },
      finishRun() {
        let row = 0;
        for (const [invocation, { vertices, isLost }] of results.entries()) {
          // One that may emit more or fewer moves all that follow.
          outputs.isLengthOpen ||= isLost;
          outputs.tally(Tally.Vertices, invocation, [exact(vertices.length)], isLost);
          for (const vertex of vertices) {
            outputs.tally(
              Tally.Strips,
              row,
              [vertex.stream, vertex.strip.indexOf(vertex)].map(exact),
              outputs.isLengthOpen,
            );
            outputs.write(row++, vertex, outputs.isLengthOpen);
          }
        }
      },
    };
  },
};
