// Runs of loads and stores to places that are, overlap or just miss one another, with anything in between.
import { Glsl, Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Generation, MemoryObject, Turn } from '../generation.ts';
import type { Place } from '../module/buffer.ts';
import { F32, I32, isAggregate, isPlain, isScalar, scalarOf, shapedLike, type Type, U32 } from '../module/types.ts';
import { Chain, changed, drawValue } from '../values/expressions.ts';
import { nonZero } from '../values/numbers.ts';
import { constantOf, drawCells, drawLoaded, integerOf } from '../values/operands.ts';
import { opaque, type Value } from '../values/value.ts';
import { weightedKey } from '../weighted.ts';
import { drawIndex } from './indices.ts';
import { load, partOf } from './objects.ts';
import type { Statement, WriteInner } from './statement.ts';

interface Access {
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
  if (!choose.chance(0.03) || !policy.allows('OpCopyObject')) return pointer;
  return gen.body.emit(Op.CopyObject, gen.writer.pointerType(place.storage, place.type), [pointer]);
}

/** Some part of an object, mostly on the way that `like` took. With `wanted`, it stops at that type if it meets it. */
function drawAccess(gen: Generation, object: Place, like: readonly Turn[] = [], wanted?: Type): Access {
  const { choose } = gen;
  const [places, turns] = [[object], [] as Turn[]];
  let [place, follows] = [object, true];
  while (!isScalar(place.type) && place.type !== wanted) {
    const { type } = place;
    const earlier = follows ? like[turns.length] : undefined;
    if (!wanted && !choose.chance(earlier || isAggregate(type) ? 0.85 : 0.5)) break;
    const turn = earlier && choose.chance(type.kind === 'struct' ? 0.85 : 0.55) ? earlier : drawTurn(gen, type);
    follows &&= turn.part === earlier?.part;
    place = partOf(place, turn.index, type.parts[turn.part]);
    places.push(place);
    turns.push(turn);
  }
  return { place, turns, pointer: pointerAlong(gen, places) };
}

/** Mostly a new number, so that losing the store shows. */
function drawStored(gen: Generation, type: Type): Value {
  return gen.choose.chance(0.45) ? constantOf(gen, type, drawCells(gen, type, 'input')) : drawValue(gen, type);
}

function copyInto(gen: Generation, object: MemoryObject, { place, pointer }: Access): void {
  const { choose, body, policy, scope } = gen;
  const from = choose.oneOf(scope.objects);
  const source = drawAccess(gen, from, [], place.type);
  if (source.place.type !== place.type) body.effect(Op.Store, [pointer, drawStored(gen, place.type).id]);
  else if (from.root !== object.root && !policy.aliases && choose.chance(0.6) && policy.allows('OpCopyMemory'))
    body.effect(Op.CopyMemory, [pointer, source.pointer]);
  else body.effect(Op.Store, [pointer, load(gen, source.place, source.pointer).id]);
}

/** Modf and Frexp write through a pointer, which compilers forget. */
function splitInto(gen: Generation, { place: { type }, pointer }: Access): Value | undefined {
  const { body, writer, policy } = gen;
  const opcode = scalarOf(type) === I32 ? Glsl.Frexp : scalarOf(type).kind === 'float' ? Glsl.Modf : undefined;
  if (opcode === undefined || !isPlain(type) || !policy.allows(Glsl[opcode])) return undefined;
  const whole = opcode === Glsl.Modf ? type : shapedLike(type, F32);
  const given = drawLoaded(gen, whole, { domain: nonZero });
  return opaque(whole, body.emit(Op.ExtInst, whole, [writer.glsl, opcode, given.id, pointer]));
}

function writeAccesses(gen: Generation, inner: WriteInner): void {
  const { choose, body, scope, results } = gen;
  const object = scope.focus && choose.chance(0.8) ? scope.focus : choose.oneOf(scope.objects);
  const lead = object === scope.focus ? scope.focusTurns : [];
  const accesses: Access[] = [];
  /** Output only after later stores, which must not change them. */
  const held: Value[] = [];
  const count = scope.focus ? choose.between(1, 2) : choose.between(2, 5);
  for (let left = count; left > 0; left--) {
    const earlier = choose.chance(0.7) ? accesses[0] : choose.pick(accesses);
    const access = earlier && choose.chance(0.35) ? earlier : drawAccess(gen, object, earlier?.turns ?? lead);
    accesses.push(access);
    const { place, pointer } = access;
    const loads = left === 1 && count > 2 ? 30 : 7;
    const action = object.isReadOnly
      ? 'load'
      : weightedKey(choose, { store: 9, load: loads, update: 2.5, copy: 3, split: 0.4 });
    if (action === 'store') body.effect(Op.Store, [pointer, drawStored(gen, place.type).id]);
    else if (action === 'update') body.effect(Op.Store, [pointer, changed(gen, load(gen, place, pointer)).id]);
    else if (action === 'copy') copyInto(gen, object, access);
    else {
      const value = gen.keep((action === 'split' && splitInto(gen, access)) || load(gen, place, pointer));
      if (choose.chance(0.4)) held.push(value);
      else results.observe(isAggregate(value.type) ? (new Chain(gen).extend(value) ?? value) : value);
    }
    if (left > 1 && !scope.focus && choose.chance(0.4)) {
      gen.within({ focus: object, focusTurns: access.turns }, () => inner(1));
      if (!body.isOpen) return;
    }
  }
  for (const value of held) results.observe(value);
}

const hasObjects = ({ scope }: Generation): boolean => scope.objects.length > 0;

export const MEMORY_STATEMENTS: readonly Statement[] = [
  { family: 'memory', weight: 1.3, suits: hasObjects, write: writeAccesses },
  { family: 'calls', weight: 0.6, suits: hasObjects, write: writeAccesses },
];
