// Pointers into an object, and what can be done through one.
import { Capability, Glsl, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { isOwnClass } from '../../../spirv/types.ts';
import { weightedKey } from '../../weighted.ts';
import type { Generation, Turn } from '../generation.ts';
import type { Place } from '../module/buffer.ts';
import {
  F32,
  hasMatrix,
  I32,
  isAggregate,
  isPlain,
  isScalar,
  scalarOf,
  shapedLike,
  type Type,
  U32,
  withParts,
} from '../module/types.ts';
import { Chain, changed, drawCondition, drawValue } from '../values/expressions.ts';
import { nonZero } from '../values/numbers.ts';
import { constantOf, drawCells, drawLoaded, integerOf } from '../values/operands.ts';
import { opaque, type Value } from '../values/value.ts';
import { drawIndex } from './indices.ts';
import { load, partOf, store } from './objects.ts';

export interface Access {
  readonly object: Place;
  readonly place: Place;
  readonly turns: readonly Turn[];
  readonly pointer: Id;
}

function drawTurn(gen: Generation, { kind, parts }: Type): Turn {
  const { choose } = gen;
  if (kind !== 'struct') {
    const { id, isGlobal } = drawIndex(gen, parts.length);
    return { index: id, part: 0, isConstant: isGlobal };
  }
  const part = choose.below(parts.length);
  return { index: integerOf(gen, choose.chance(0.7) ? I32 : U32, part).id, part, isConstant: true };
}

/** A pointer is made in one step or in two. */
function pointerAlong(gen: Generation, places: readonly Place[]): Id {
  const { choose, policy } = gen;
  const opcode =
    choose.chance(0.12) && policy.allows('OpInBoundsAccessChain') ? Op.InBoundsAccessChain : Op.AccessChain;
  const place = places[places.length - 1];
  const stop = choose.chance(0.25) ? choose.oneOf(places) : undefined;
  const pointer = stop
    ? gen.pointerTo({ ...place, root: gen.pointerTo(stop), path: place.path.slice(stop.path.length) }, opcode)
    : gen.pointerTo(place, opcode);
  if (!choose.chance(0.04) || !policy.allows('OpCopyObject')) return pointer;
  return gen.body.emit(Op.CopyObject, gen.writer.pointerType(place.storage, place.type), [pointer]);
}

/** Some part of an object, mostly on the way that `like` took. With `wanted`, it stops at that type if it meets it. */
export function drawAccess(gen: Generation, object: Place, like: readonly Turn[] = [], wanted?: Type): Access {
  const { choose } = gen;
  const [places, turns] = [[object], [] as Turn[]];
  let [place, follows] = [object, true];
  while (!isScalar(place.type) && place.type !== wanted) {
    const { type } = place;
    const earlier = follows ? like[turns.length] : undefined;
    if (!wanted && !choose.chance(earlier || isAggregate(type) ? 0.82 : 0.5)) break;
    const turn = earlier && choose.chance(type.kind === 'struct' ? 0.85 : 0.45) ? earlier : drawTurn(gen, type);
    follows &&= turn.part === earlier?.part;
    place = partOf(place, turn.index, type.parts[turn.part]);
    places.push(place);
    turns.push(turn);
  }
  return { object, place, turns, pointer: pointerAlong(gen, places) };
}

/** Now and then a pointer that is chosen at run time between this one and another into the same object. */
export function blurred(gen: Generation, access: Access): Access {
  const { choose, writer, body, policy } = gen;
  const { object, place, turns } = access;
  const suits = place.storage === StorageClass.StorageBuffer && turns.length > 0 && !hasMatrix(object.type);
  if (!suits || !choose.chance(0.2) || !policy.allows('VariablePointersStorageBuffer', 'OpSelect')) return access;
  const other = drawAccess(gen, object, [], place.type);
  if (other.place.type !== place.type) return access;
  writer.require(Capability.VariablePointersStorageBuffer);
  const operands = [drawCondition(gen).id, ...choose.shuffled([access.pointer, other.pointer])];
  return { ...access, pointer: body.emit(Op.Select, writer.pointerType(place.storage, place.type), operands) };
}

/** Mostly a new number, so that losing the store shows. */
export function storeNew(gen: Generation, { place, pointer }: Access): void {
  const { type } = place;
  const value = gen.choose.chance(0.45) ? constantOf(gen, type, drawCells(gen, type, 'input')) : drawValue(gen, type);
  store(gen, place, value, pointer);
}

/** Answers whether it copied. The two may be one place, and so are never an OpCopyMemory's unless their variables differ. */
export function copy(gen: Generation, to: Access, from: Access): boolean {
  const { choose, body, policy } = gen;
  if (from.place.type !== to.place.type) return false;
  const isApart = from.object.root !== to.object.root && !policy.aliases;
  const isLogical = [from, to].every(({ place }) => place.storage !== StorageClass.PhysicalStorageBuffer);
  if (isApart && isLogical && choose.chance(0.6) && policy.allows('OpCopyMemory'))
    body.effect(Op.CopyMemory, [to.pointer, from.pointer]);
  else store(gen, to.place, load(gen, from.place, from.pointer), to.pointer);
  return true;
}

/** The same value in a type with no layout. */
function withoutLayout(gen: Generation, value: Value): Value {
  const { body } = gen;
  const { type, id } = value;
  if (!type.decorations) return value;
  const plainOf = (each: Type): Type => {
    if (!each.decorations) return each;
    const { kind, parts } = each;
    return withParts(each, kind === 'array' ? new Array(parts.length).fill(plainOf(parts[0])) : parts.map(plainOf));
  };
  const rebuilt = (from: Type, to: Type, whole: Id): Id => {
    if (from === to) return whole;
    const parts = from.parts.map((part, at) =>
      rebuilt(part, to.parts[at], body.emit(Op.CompositeExtract, part, [whole, at])),
    );
    return body.emit(Op.CompositeConstruct, to, parts);
  };
  const plain = plainOf(type);
  const isLogical = gen.writer.minor >= 4 && gen.choose.chance() && gen.policy.allows('OpCopyLogical');
  return opaque(plain, isLogical ? body.emit(Op.CopyLogical, plain, [id]) : rebuilt(type, plain, id));
}

/** A new local variable that is written only here, and so tempts a compiler to read the original in its place. */
export function snapshotOf(gen: Generation, from: Access): Access {
  const value = from.place.type.decorations && withoutLayout(gen, load(gen, from.place, from.pointer));
  const { type } = value ?? from.place;
  const place = { root: gen.body.variable(type), storage: StorageClass.Function, path: [], type };
  const snapshot = { object: place, place, turns: [], pointer: place.root };
  if (value) store(gen, place, value);
  else copy(gen, snapshot, from);
  return snapshot;
}

/** Modf and Frexp write through a pointer, which compilers forget. */
function split(gen: Generation, { place: { type, storage }, pointer }: Access): boolean {
  const { body, writer, policy, results } = gen;
  const opcode = scalarOf(type) === I32 ? Glsl.Frexp : scalarOf(type).kind === 'float' ? Glsl.Modf : undefined;
  if (opcode === undefined || !isOwnClass(storage) || !isPlain(type) || !policy.allows(Glsl[opcode])) return false;
  const whole = opcode === Glsl.Modf ? type : shapedLike(type, F32);
  const given = drawLoaded(gen, whole, { domain: nonZero });
  results.observe(opaque(whole, body.emit(Op.ExtInst, whole, [writer.glsl, opcode, given.id, pointer])));
  return true;
}

/** Changes the place, in one of the ways that can. */
export function writeTo(gen: Generation, access: Access): void {
  const { choose, scope } = gen;
  const { place, pointer } = access;
  const way = weightedKey(choose, { store: 9, update: 2.5, copy: 3, split: 1 });
  if (way === 'update') store(gen, place, changed(gen, load(gen, place, pointer)), pointer);
  else if (way === 'copy' && copy(gen, access, drawAccess(gen, choose.oneOf(scope.objects), [], place.type))) return;
  else if (way !== 'split' || !split(gen, access)) storeNew(gen, access);
}

export function readFrom(gen: Generation, { place, pointer }: Access): Value {
  return gen.keep(load(gen, place, pointer));
}

/** Of an array or struct it often outputs only a part, which lets a compiler narrow the load. */
export function observeLoaded(gen: Generation, value: Value): void {
  gen.results.observe((isAggregate(value.type) && new Chain(gen).extend(value)) || value);
}
