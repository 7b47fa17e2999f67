// Atomic instructions with one defined answer: on a place of the invocation's own, or in an order that does not matter.
import { Capability, Op, Scope } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Generation } from '../generation.ts';
import type { Place } from '../module/buffer.ts';
import { I32, type Type, U32 } from '../module/types.ts';
import { core } from '../operations/operation.ts';
import { integersIn } from '../values/numbers.ts';
import { drawFixed, drawLoaded, type Wish } from '../values/operands.ts';
import { drawIntegerType } from '../values/shapes.ts';
import { opaque } from '../values/value.ts';
import { drawContents, load, newObject } from './objects.ts';
import type { Statement } from './statement.ts';

/** Those in one list commute with one another. */
const COMMUTING: readonly (readonly Op[])[] = [
  [Op.AtomicIAdd, Op.AtomicISub, Op.AtomicIIncrement, Op.AtomicIDecrement],
  ...[Op.AtomicSMin, Op.AtomicUMin, Op.AtomicSMax, Op.AtomicUMax, Op.AtomicAnd, Op.AtomicOr, Op.AtomicXor].map(
    (opcode) => [opcode],
  ),
];
const ALL = [
  ...COMMUTING.flat(),
  Op.AtomicIAdd,
  Op.AtomicExchange,
  Op.AtomicCompareExchange,
  Op.AtomicLoad,
  Op.AtomicStore,
];
const WITHOUT_VALUE = [Op.AtomicIIncrement, Op.AtomicIDecrement, Op.AtomicLoad];

/** Answers the result's id, or 0 if it has none or may not be used. */
function writeAtomic(gen: Generation, opcode: Op, { type }: Place, pointer: Id, wish: Wish = {}): Id {
  const { choose, writer, body, policy } = gen;
  if (!policy.allows(core(opcode).name)) return 0;
  if (type.width === 64) writer.require(Capability.Int64Atomics);
  const value = (): Id => (choose.chance(0.6) ? drawFixed : drawLoaded)(gen, type, wish).id;
  const [scope, relaxed] = [writer.natural(Scope.Device), writer.natural(0)];
  const rest =
    opcode === Op.AtomicCompareExchange ? [relaxed, value(), value()] : WITHOUT_VALUE.includes(opcode) ? [] : [value()];
  if (opcode !== Op.AtomicStore) return body.emit(opcode, type, [pointer, scope, relaxed, ...rest]);
  body.effect(opcode, [pointer, scope, relaxed, ...rest]);
  return 0;
}

function drawAtomicType(gen: Generation): Type {
  const type = drawIntegerType(gen);
  return type.width === 64 && gen.policy.allows('Int64Atomics') ? type : type.signed ? I32 : U32;
}

function onOwnPlace(gen: Generation): void {
  const { choose, body, results } = gen;
  const type = drawAtomicType(gen);
  const place = newObject(gen, type.width === 32 && choose.chance(0.3) ? 'workgroup' : 'buffer', type);
  const pointer = gen.pointerTo(place);
  // Among few values a comparison often succeeds.
  const wish = choose.chance(0.3) ? { domain: integersIn(-1, 1) } : {};
  for (let left = choose.between(1, 4); left > 0; left--) {
    if (choose.chance(wish.domain ? 0.6 : 0.25)) body.effect(Op.Store, [pointer, drawLoaded(gen, type, wish).id]);
    const opcode = wish.domain && choose.chance() ? Op.AtomicCompareExchange : choose.oneOf(ALL);
    const before = writeAtomic(gen, opcode, place, pointer, wish);
    if (before && choose.chance(0.65)) results.observe(gen.keep(opaque(type, before)));
    if (choose.chance(0.4) || (left === 1 && !place.isOutput)) results.observe(load(gen, place, pointer));
  }
}

function onSharedPlace(gen: Generation): void {
  const { choose } = gen;
  const type = drawAtomicType(gen);
  const place = gen.tallies.add(type, drawContents(gen, type, false));
  const opcodes = choose.chance(0.3) ? COMMUTING[0] : choose.oneOf(COMMUTING);
  for (let left = choose.between(1, 2); left > 0; left--)
    writeAtomic(gen, choose.oneOf(opcodes), place, gen.pointerTo(place));
}

const isCompute = ({ policy }: Generation): boolean => policy.stage === 'compute';

export const ATOMIC_STATEMENTS: readonly Statement[] = [
  { family: 'invocations', weight: 1.5, suits: isCompute, write: onOwnPlace },
  { family: 'invocations', weight: 0.5, suits: isCompute, write: onSharedPlace },
];
