// The leaves of expressions: constants, nulls, specialisation constants, loaded values and what is already at hand.
import { exact } from '../../../interpreter/floats/reals.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { weightedKey } from '../../weighted.ts';
import type { Generation } from '../generation.ts';
import { BOOL, cellOfPart, isAggregate, isScalar, scalarOf, type Type } from '../module/types.ts';
import { type Cell, type Cells, HOLE, isReal, wrapped } from './cells.ts';
import { type Domain, drawCell } from './numbers.ts';
import { ROOT, Value } from './value.ts';

/** What is asked of the numbers of a new operand. */
export interface Wish {
  readonly domain?: Domain | undefined;
  readonly kin?: Cells;
}

export const numberOf = (value: number, scalar: Type): Cell =>
  scalar.kind === 'float' ? exact(value) : wrapped(value, scalar);
const isZero = (cell: Cell): boolean => cell === 0n || (isReal(cell) && Object.is(cell.value, 0));

/** Zeros are often written as nulls, which compilers treat apart. */
function declareConstant(gen: Generation, type: Type, cells: Cells): Id {
  const { writer, choose, policy } = gen;
  if (cells.every(isZero) && choose.chance(isScalar(type) ? 0.15 : 0.5) && policy.allows('OpConstantNull'))
    return writer.declareOnce(Op.ConstantNull, writer.typeId(type));
  if (isScalar(type)) return writer.constant(type, cells);
  const parts = type.parts.map((part, at) =>
    declareConstant(gen, part, cells.slice(cellOfPart(type, at), cellOfPart(type, at + 1))),
  );
  return writer.declareOnce(Op.ConstantComposite, writer.typeId(type), parts);
}

export function constantOf(gen: Generation, type: Type, cells: Cells): Value {
  return new Value(type, new Map([[ROOT, cells]]), () => declareConstant(gen, type, cells), 'constant');
}

/** Never a null, as some passes know only OpConstant for an index or a bound. */
export function integerOf({ writer }: Generation, type: Type, value: number | bigint): Value {
  const cells = [wrapped(value, type)];
  return new Value(type, new Map([[ROOT, cells]]), () => writer.constant(type, cells), 'constant');
}

export function undefinedOf({ writer }: Generation, type: Type): Value {
  const knowledge = new Map([[ROOT, type.leaves.map(() => HOLE)]]);
  return new Value(type, knowledge, () => writer.declareOnce(Op.Undef, writer.typeId(type)));
}

export function drawCells({ choose }: Generation, type: Type, role: 'constant' | 'input', wish: Wish = {}): Cell[] {
  const { domain, kin = [] } = wish;
  return type.leaves.map((scalar) => (domain ? domain(choose, scalar) : drawCell(choose, scalar, role, kin)));
}

/** A composite is often one that a rule is for, or just misses being one. */
function drawConstantCells(gen: Generation, type: Type, wish: Wish): Cells {
  const { choose } = gen;
  const { leaves, parts, kind } = type;
  if (isScalar(type)) return drawCells(gen, type, 'constant', wish);
  if (!wish.domain && choose.chance(0.08)) return leaves.map((scalar) => numberOf(0, scalar));
  if (isAggregate(type)) return parts.flatMap((part) => drawConstantCells(gen, part, wish));
  const scalar = scalarOf(type);
  const style = weightedKey(choose, { splat: kind === 'vector' ? 8 : 1, unit: wish.domain ? 0 : 3, free: 8 });
  if (style === 'free') {
    if (kind === 'matrix' && choose.chance(0.3)) return parts.flatMap((part) => drawConstantCells(gen, part, wish));
    return drawCells(gen, type, 'constant', wish);
  }
  const [one] = drawCells(gen, scalar, 'constant', wish);
  const [period, first] = kind === 'matrix' ? [parts[0].parts.length + 1, 0] : [4, choose.below(leaves.length)];
  const cells = leaves.map((_, at) => (style === 'splat' ? one : numberOf(Number(at % period === first), scalar)));
  if (choose.chance(0.25)) [cells[choose.below(cells.length)]] = drawCells(gen, scalar, 'constant', wish);
  return cells;
}

export function drawConstant(gen: Generation, type: Type, wish: Wish = {}): Value {
  return constantOf(gen, type, drawConstantCells(gen, type, wish));
}

export function drawSpecialised(gen: Generation, type: Type, wish: Wish = {}): Value {
  const { policy } = gen;
  const mayBeComposite = isScalar(type) || policy.allows('OpSpecConstantComposite');
  const mayBeBoolean = !type.leaves.includes(BOOL) || policy.allows('OpSpecConstantTrue', 'OpSpecConstantFalse');
  if (!mayBeComposite || !mayBeBoolean) return drawConstant(gen, type, wish);
  const defaults = drawConstantCells(gen, type, wish);
  // A few cells can be set, and the others stay ordinary constants.
  const isSettable = defaults.map(() => gen.choose.chance(1.5 / defaults.length));
  let sets = 0;
  return gen.inputs.specialisationConstant(type, () =>
    sets++ === 0
      ? defaults
      : drawCells(gen, type, 'input', wish).map((cell, at) => (isSettable[at] ? cell : defaults[at])),
  );
}

export function drawLoaded(gen: Generation, type: Type, wish: Wish = {}, varies = gen.choose.chance(0.85)): Value {
  return gen.inputs.loaded(type, varies, () => drawCells(gen, type, 'input', wish));
}

/** A constant, which the policy may make a specialisation constant. */
export function drawFixed(gen: Generation, type: Type, wish: Wish = {}): Value {
  return (gen.choose.chance(gen.policy.specialising / 2) ? drawSpecialised : drawConstant)(gen, type, wish);
}

/** A register's value or an earlier result that `suits`. Late ones are likelier. */
export function atHand({ choose, body }: Generation, suits: (type: Type) => boolean): Value | undefined {
  const registers = [...body.registers.keys()].filter(({ type }) => suits(type));
  const values = body.pool.filter(({ type }) => suits(type));
  if (registers.length > 0 && (values.length === 0 || choose.chance())) return body.read(choose.oneOf(registers));
  return choose.pick(choose.chance() ? values.slice(-3) : values);
}

/** Something that no compiler can know. */
export function drawVariable(gen: Generation, type: Type, wish: Wish = {}, reuse = 0.5): Value {
  return (gen.choose.chance(reuse) && atHand(gen, (other) => other === type)) || drawLoaded(gen, type, wish);
}
