// Variables and parts of buffers for statements to work on. Each invocation has its own of all that can be written.
import { Decoration, MemoryAccess, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { weightedKey } from '../../weighted.ts';
import type { Generation, MemoryObject } from '../generation.ts';
import { type Contents, OWN_ROW, type Place } from '../module/buffer.ts';
import { arrayOf, I32, isAggregate, type Type } from '../module/types.ts';
import { drawValue } from '../values/expressions.ts';
import { constantOf, drawCells } from '../values/operands.ts';
import { drawNestedType } from '../values/shapes.ts';
import { opaque, type Value } from '../values/value.ts';
import { plainCourse } from './courses.ts';
import { LOOP, writeLoop } from './loops.ts';

export type Home = 'function' | 'private' | 'workgroup' | 'buffer' | 'addressed' | 'input' | 'output';

export function drawContents(gen: Generation, type: Type, varies = true): Contents {
  const table = gen.invocations.map((points) => (varies ? points : [0]).map(() => drawCells(gen, type, 'input')));
  return (set, row) => table[set][varies ? row : 0];
}

/** An access through a physical pointer must say how it is aligned. */
function memoryOperands({ storage, type }: Place): number[] {
  if (storage !== StorageClass.PhysicalStorageBuffer) return [];
  return [MemoryAccess.Aligned, Math.max(...type.leaves.map(({ width }) => width / 8))];
}

export function load(gen: Generation, place: Place, pointer: Id = gen.pointerTo(place)): Value {
  return opaque(place.type, gen.body.emit(Op.Load, place.type, [pointer, ...memoryOperands(place)]));
}

export function store(gen: Generation, place: Place, value: Value, pointer?: Id): void {
  value.written();
  gen.body.effect(Op.Store, [pointer ?? gen.pointerTo(place), value.id, ...memoryOperands(place)]);
}

export const partOf = (place: Place, index: number, type: Type): Place => ({
  ...place,
  path: [...place.path, index],
  type,
});

function newVariable(gen: Generation, home: Home, type: Type): MemoryObject {
  const { choose, writer, body, policy, scope } = gen;
  // Its cells mostly differ, so that a wrong index shows.
  const start = choose.chance(0.7) ? constantOf(gen, type, drawCells(gen, type, 'input')) : drawValue(gen, type, 0);
  const mayInitialise = home !== 'workgroup' && start.nature === 'constant' && !(home === 'private' && scope.repeats);
  const initialiser = mayInitialise && choose.chance(0.4) ? start.id : undefined;
  const storage =
    { function: StorageClass.Function, private: StorageClass.Private }[home as string] ?? StorageClass.Workgroup;
  const hasRows = home === 'workgroup' && policy.invocations > 1;
  const whole = hasRows ? arrayOf(type, policy.invocations) : type;
  const root = home === 'function' ? body.variable(type, initialiser) : writer.variable(storage, whole, initialiser);
  if (policy.aliases && home !== 'workgroup') writer.decorate(root, Decoration.Aliased);
  const object = { root, storage, path: hasRows ? [OWN_ROW] : [], type };
  if (!initialiser) store(gen, object, start);
  return object;
}

/** It has a value from here on. Where the type does not suit the home, it is a local variable. */
export function newObject(gen: Generation, home: Home, type: Type): MemoryObject {
  const { choose, results, inputs, stage } = gen;
  const output = home === 'output' && stage.output(type);
  if (output) return { ...output, isOutput: true };
  if (home === 'buffer' && results.canStore(type))
    return { ...results.buffer.add(type, drawContents(gen, type)), isOutput: true };
  if (home === 'addressed' && results.canStore(type))
    return { ...inputs.addressedPlace(type, drawContents(gen, type)), isOutput: true };
  if (home === 'input' && results.canStore(type)) {
    const varies = choose.chance(0.3);
    return { ...inputs.place(type, varies, drawContents(gen, type, varies)), isReadOnly: true };
  }
  return newVariable(gen, home === 'private' || home === 'workgroup' ? home : 'function', type);
}

/** Vertices and fragments may run twice, so they do not read what they write to a buffer. */
export function drawHome({ choose, policy, writer, body, main }: Generation, mayBeReadOnly: boolean): Home {
  const isCompute = Number(policy.stage === 'compute');
  return weightedKey(choose, {
    function: 8,
    private: 4,
    workgroup: 1.5 * isCompute,
    buffer: 5 * isCompute,
    addressed:
      body === main && writer.minor >= 5 && policy.allows('PhysicalStorageBufferAddresses', 'OpBitcast')
        ? 2.5 * isCompute
        : 0,
    input: mayBeReadOnly ? 3 : 0,
    output: 3 * (1 - isCompute),
  });
}

/** Several have one type, so that one can be copied to another. The first can be written. */
export function drawObjects(gen: Generation, count: number): MemoryObject[] {
  const { choose, results } = gen;
  let usual: Type | undefined;
  return Array.from({ length: count }, (_, at) => {
    const home = drawHome(gen, at > 0);
    const suits = ['buffer', 'addressed', 'input'].includes(home)
      ? (scalar: Type) => results.canStore(scalar)
      : undefined;
    const room = choose.oneOf(home === 'output' ? [1, 2, 3] : [1, 1, 2, 3, 4, 5, 7]);
    const type = usual && choose.chance(0.55) ? usual : drawNestedType(gen, room, suits);
    usual ??= type;
    return newObject(gen, home, type);
  });
}

/** Outputs all that a place holds. */
export function dump(gen: Generation, place: Place): void {
  const { choose, results, writer, policy, body } = gen;
  const { type } = place;
  const { parts, kind } = type;
  if (!isAggregate(type) || (results.canCopy(type) && choose.chance(0.7))) results.observe(load(gen, place));
  else if (kind === 'array' && parts.length > 4 && policy.allows(...LOOP))
    writeLoop(gen, {
      course: plainCourse(gen, 0, parts.length, I32),
      test: 'header',
      control: 0,
      carried: [],
      body: (counter) => dump(gen, partOf(place, body.read(counter).id, parts[0])),
    });
  else if (choose.chance(0.3)) results.observe(load(gen, place));
  else for (const [at, part] of parts.entries()) dump(gen, partOf(place, writer.natural(at), part));
}
