// What the stages in front of a tessellation or geometry shader hand on to it.
import { takesPatches } from '../../interpreter/inputs.ts';
import type { ShaderInterface, StageSlot } from '../../interpreter/interface.ts';
import { numberAt, viewOf } from '../../interpreter/machine/scalars.ts';
import { widenedScalar } from '../../interpreter/machine/stage-outputs.ts';
import { type Outputs, SLOT_BYTES } from '../../interpreter/outputs.ts';
import type { TestInputs } from '../test-inputs.ts';

const MAX_PATCH = 32;

/** The outputs of a vertex or tessellation control shader. */
export interface Handed {
  readonly outputs: Outputs;
  readonly vertexCount: number;
  readonly patchSize: number;
}

const span = (first: number, length: number): number[] => Array.from({ length }, (_, at) => first + at);

/** For a primitive's number, its vertices in the order that a geometry shader gets them. */
const ASSEMBLIES: Readonly<Record<string, (at: number) => number[]>> = {
  POINT_LIST: (at) => [at],
  LINE_LIST: (at) => span(2 * at, 2),
  LINE_STRIP: (at) => span(at, 2),
  LINE_LIST_WITH_ADJACENCY: (at) => span(4 * at, 4),
  LINE_STRIP_WITH_ADJACENCY: (at) => span(at, 4),
  TRIANGLE_LIST: (at) => span(3 * at, 3),
  TRIANGLE_STRIP: (at) => [at, at + 1 + (at % 2), at + 2 - (at % 2)],
  TRIANGLE_FAN: (at) => [at + 1, at + 2, 0],
  TRIANGLE_LIST_WITH_ADJACENCY: (at) => span(6 * at, 6),
};

/** Those that are whole, and of the kind that the shader takes. */
function primitivesOf({ stage, primitiveSize }: ShaderInterface, topology: string, handed: Handed): number[][] {
  const { vertexCount, patchSize } = handed;
  const size = takesPatches(stage) ? patchSize : primitiveSize;
  const assemble = takesPatches(stage) ? (at: number) => span(at * size, size) : ASSEMBLIES[topology];
  if (!assemble || size > Math.min(vertexCount, MAX_PATCH) || assemble(0).length !== size) return [];
  return span(0, vertexCount)
    .map(assemble)
    .filter((vertices) => vertices.length > 0 && vertices.every((vertex) => vertex < vertexCount));
}

function valuesOf(
  { name, component, type, count }: StageSlot,
  outputs: Outputs,
  rows: number[],
): number[][] | undefined {
  const [column, scalar] = [outputs.get(name), widenedScalar(type)];
  if (!column || rows.some((row) => (row + 1) * SLOT_BYTES > column.length)) return undefined;
  const startOf = (row: number, at: number): number => row * SLOT_BYTES + 4 * component + (at * scalar.width) / 8;
  return rows.map((row) => span(0, count).map((at) => Number(numberAt(viewOf(column), startOf(row, at), scalar))));
}

/** False if the earlier stage's vertices make no primitive for the shader. What it does not write is derived. */
export function addPrimitives(test: TestInputs, place: string, topology: string, handed: Handed): boolean {
  const shader = test.brief.interface;
  const primitives = primitivesOf(shader, topology, handed);
  if (primitives.length === 0) return false;
  const vertices = primitives.flat();
  test.add(place, { vertexCount: vertices.length, ...(takesPatches(shader.stage) && { patchSize: handed.patchSize }) });
  for (const slot of [...shader.inputs, ...shader.namedInputs]) {
    const { name, location, component, arrayLength } = slot;
    const values = valuesOf(slot, handed.outputs, arrayLength > 0 ? vertices : span(0, primitives.length));
    if (values)
      test.add(
        place,
        location < 0 ? { namedInputs: [{ name, values }] } : { attributes: [{ location, component, values }] },
      );
  }
  return true;
}
