// Draws types.
import type { Generation } from '../generation.ts';
import { arrayOf, F32, I32, rowOf, structOf, type Type, U32 } from '../module/types.ts';

type Suits = (scalar: Type) => boolean;

const anyScalar: Suits = () => true;

export function drawScalarType({ choose, policy }: Generation, suits: Suits = anyScalar): Type {
  return choose.pick(policy.favourites.filter(suits)) ?? choose.oneOf([I32, U32, F32].filter(suits));
}

export const drawIntegerType = (gen: Generation): Type => drawScalarType(gen, ({ kind }) => kind === 'int');

export function drawPlainType(gen: Generation, suits?: Suits): Type {
  const { choose, policy } = gen;
  return rowOf(drawScalarType(gen, suits), choose.chance(policy.vectors) ? choose.between(2, 4) : 1);
}

export function drawMatrixType(gen: Generation, suits: Suits = anyScalar): Type {
  const { choose } = gen;
  const size = (): number => choose.oneOf([2, 2, 2, 3, 3, 4]);
  const rows = size();
  const scalar = drawScalarType(gen, (each) => each.kind === 'float' && suits(each));
  return rowOf(rowOf(scalar, rows), choose.chance() ? rows : size());
}

/** Its length may be a specialisation constant, which every input set leaves at `count`. */
export function drawArrayType({ choose, policy, inputs }: Generation, element: Type, count: number): Type {
  const array = arrayOf(element, count);
  if (!choose.chance(policy.specialisedLengths)) return array;
  return { ...array, length: inputs.specialisationConstant(U32, () => [BigInt(count)]).id };
}

/** Structs and arrays in one another, with about `room` scalars, vectors and matrices in all. */
export function drawNestedType(gen: Generation, room: number, suits?: Suits): Type {
  const { choose, policy } = gen;
  if (room < 2) {
    const isMatrix = choose.chance(policy.theme === 'matrices' ? 0.5 : 0.08);
    return isMatrix ? drawMatrixType(gen, suits) : drawPlainType(gen, suits);
  }
  const count = choose.between(choose.chance(0.1) ? 1 : 2, Math.min(4, room));
  const part = (): Type => drawNestedType(gen, Math.floor(choose.between(1, room) / count + 0.5), suits);
  if (choose.chance(0.55)) return drawArrayType(gen, part(), count);
  // Members of one type can be mistaken for one another.
  const usual = part();
  return structOf(Array.from({ length: count }, () => (choose.chance() ? usual : part())));
}

/** The type that an expression starts from. */
export function drawValueType(gen: Generation): Type {
  const { choose, policy } = gen;
  if (choose.chance(policy.theme === 'matrices' ? 0.5 : policy.theme === 'composites' ? 0.08 : 0))
    return drawMatrixType(gen);
  return policy.theme === 'composites' && choose.chance(0.25) ? drawNestedType(gen, 4) : drawPlainType(gen);
}
