// The vertices of a draw, as the attributes of its vertex shader.
import { SCALARS } from '../../interpreter/machine/scalars.ts';
import type { TestInputs } from '../test-inputs.ts';
import { elementAt } from './buffers.ts';
import { channelReader, channelsOf } from './channels.ts';
import type { Pipeline, VertexData } from './pipelines.ts';
import { type Contents, contentOf } from './resources.ts';
import type { Run, Work } from './script.ts';

/** Every variant is run on all of them. */
const MAX_VERTICES = 4096;
/** For the components that a format lacks. */
const DEFAULTS = [0, 0, 0, 1];

type Draw = Extract<Work, { kind: 'vertices' }>;

function addAttributes(test: TestInputs, place: string, location: number, vertices: readonly number[][]): void {
  for (const { component, count, type } of test.brief.interface.inputs.filter((slot) => slot.location === location)) {
    const first = SCALARS[type].width === 64 ? component / 2 : component;
    const values = vertices.map((vertex) => [...vertex, ...DEFAULTS.slice(vertex.length)].slice(first, first + count));
    test.add(place, { attributes: [{ location, component, values }] });
  }
}

/** Undefined past the end of the buffer, and for a type that is no linear format. */
function vertexAt(bytes: Uint8Array, { type, offset, stride }: VertexData, index: number): number[] | undefined {
  const [{ format }, start] = [type, offset + index * stride];
  if (!format || format.meaning === 'SRGB' || start + type.size - type.slack > bytes.length) return undefined;
  const stored = channelReader(bytes, type, format)(start).map(Number);
  if (!format.meaning.endsWith('NORM')) return stored;
  const signBits = Number(format.meaning === 'SNORM');
  return channelsOf(format).map(({ width }, at) => Math.max(-1, stored[at] / (2 ** (width - signBits) - 1)));
}

/** Which element of the vertex buffers each vertex takes. Amber adds START_IDX to each index that it reads. */
function indicesOf(
  test: TestInputs,
  place: string,
  { indices, vertexData }: Pipeline,
  draw: Draw,
  contents: Contents,
): number[] {
  const listed = draw.isIndexed ? indices : undefined;
  const [first] = vertexData.values();
  const source = listed ?? first?.buffer;
  const bytes = source && contents.get(source);
  const start = draw.numbers.get('START_IDX') ?? 0;
  const available = bytes ? Math.floor(bytes.length / (listed?.type.size ?? first.stride)) - start : 0;
  const count = Math.min(draw.numbers.get('COUNT') ?? available, listed ? available : Number.POSITIVE_INFINITY);
  if (count > MAX_VERTICES) test.note(place, `only the first ${MAX_VERTICES} of ${count} vertices are used`);
  return Array.from({ length: Math.min(count, MAX_VERTICES) }, (_, at) =>
    listed && bytes ? start + Number(elementAt(bytes, listed.type, at * listed.type.size)[0]) : start + at,
  );
}

export function addVertices(test: TestInputs, { place, pipeline, work }: Run, contents: Contents): void {
  if (work.kind === 'rectangle') {
    const { corner, size } = work;
    const cornerAt = (sides: number[]): number[] =>
      sides.map((side, axis) => (2 * (corner[axis] + side * size[axis])) / pipeline.framebuffer.size[axis] - 1);
    test.add(place, { vertexCount: 4 });
    addAttributes(test, place, 0, [cornerAt([0, 1]), cornerAt([0, 0]), cornerAt([1, 1]), cornerAt([1, 0])]);
  }
  if (work.kind !== 'vertices') return;
  const indices = indicesOf(test, place, pipeline, work, contents);
  if (indices.length === 0) return;
  test.add(place, { vertexCount: indices.length });
  if ((work.numbers.get('INSTANCE_COUNT') ?? 1) > 1) test.note(place, 'only the first instance is drawn');
  const instance = work.numbers.get('START_INSTANCE') ?? 0;
  if (instance > 0) test.add(place, { firstInstance: instance });
  if (!work.isIndexed && indices[0] > 0) test.add(place, { firstVertex: indices[0] });
  for (const [location, data] of pipeline.vertexData) {
    const isRead = test.brief.interface.inputs.some((slot) => slot.location === location);
    const bytes = isRead && contentOf(test, data.place, data.buffer, contents);
    if (!bytes) continue;
    const vertices = indices.map((index) => vertexAt(bytes, data, data.isPerInstance ? instance : index));
    if (vertices.every((vertex) => vertex !== undefined)) addAttributes(test, data.place, location, vertices);
    else test.note(data.place, `not every vertex has plain data in ${data.buffer.name}, so this attribute is derived`);
  }
}
