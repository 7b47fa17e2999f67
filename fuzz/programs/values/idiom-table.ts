// The shapes of algebraic rules. Each names kinds of instruction and not instructions, so it also gives the near misses
// for which a rule does not hold. Random chains would seldom share their operands in just these ways.

import type { Operation } from '../operations/operation.ts';
import { OPERATIONS } from '../operations/table.ts';

const named = (pattern: RegExp): Operation[] => OPERATIONS.filter(({ name }) => pattern.test(name.replace(/^Op/, '')));

const KINDS: Readonly<Record<string, readonly Operation[]>> = {
  add: named(/^[IF](Add|Sub)$/),
  sub: named(/^[IF]Sub$/),
  mul: named(/^[IF]Mul$/),
  div: named(/^[SUF]Div$/),
  rem: named(/^[SUF](Mod|Rem)$/),
  neg: named(/^([SF]Negate|Not)$/),
  abs: named(/^[SF](Abs|Sign)$/),
  round: named(/^(Floor|Ceil|Trunc|Round|RoundEven|Fract)$/),
  unary: named(/^([SF](Negate|Abs|Sign)|Not|Floor|Ceil|Trunc|Fract|Sqrt|BitCount|BitReverse|Find.*)$/),
  bit: named(/^Bitwise/),
  and: named(/^BitwiseAnd$/),
  shl: named(/^ShiftLeft/),
  shr: named(/^ShiftRight/),
  shift: named(/^Shift/),
  field: named(/^BitField/),
  arith: named(/^([IF](Add|Sub|Mul)|[SUF](Div|Mod|Rem))$/),
  binary: named(/^([IF](Add|Sub|Mul)|[SUF](Div|Mod|Rem|Min|Max)|Bitwise.*|Shift.*)$/),
  extreme: named(/^[SUFN](Min|Max)$/),
  clamp: named(/Clamp$/),
  power: named(/^(Pow|Exp2?|Log2?|(Inverse)?Sqrt)$/),
  mix: named(/^(FMix|Fma|Step|SmoothStep)$/),
  order: named(/^([SU]|FOrd|FUnord)(Less|Greater)/),
  equal: named(/^(I|FOrd|FUnord)(Not)?Equal$/),
  compare: named(/^([SUI]|FOrd|FUnord)(Less|Greater|Equal|NotEqual)/),
  select: named(/^Select$/),
  logic: named(/^Logical(And|Or|Equal|NotEqual)$/),
  junction: named(/^Logical(And|Or)$/),
  not: named(/^LogicalNot$/),
  quantify: named(/^(Any|All)$/),
  convert: named(/Convert|^Bitcast$/),
  extract: named(/Extract(Dynamic)?$/).filter(({ group }) => group === 'composites'),
  insert: named(/Insert(Dynamic)?$/).filter(({ group }) => group === 'composites'),
  shuffle: named(/^VectorShuffle$/),
  construct: named(/^CompositeConstruct$/),
  product: named(/Times|^(OuterProduct|Dot|Cross)$/),
  matrix: named(/^(Transpose|Determinant|MatrixInverse)$/),
  any: OPERATIONS.filter(({ group }) => group !== 'composites' && group !== 'logic'),
};

/**
 * A leaf is `a`, `b` or `c` for a variable, `k`, `l` or `m` for a constant, `w` for the width less `k`, or a number. A
 * letter stands for one value throughout. Operands that are left out are drawn.
 */
export type Shape = string | { readonly kinds: readonly Operation[]; readonly operands: readonly Shape[] };

export interface Idiom {
  readonly shape: Shape;
  readonly weight: number;
}

function parse(tokens: string[]): Shape {
  const first = tokens.shift() as string;
  if (first !== '(') return first;
  const [kinds, operands] = [KINDS[tokens.shift() as string], [] as Shape[]];
  while (tokens[0] !== ')') operands.push(parse(tokens));
  tokens.shift();
  return { kinds, operands };
}

/** Each row has a weight and the shapes that get it. */
function idioms(...rows: readonly (readonly [number, ...string[]])[]): Idiom[] {
  return rows.flatMap(([weight, ...texts]) =>
    texts.map((text) => ({ weight, shape: parse(text.match(/[()]|[^()\s]+/g) as string[]) })),
  );
}

const OF_ALL_NUMBERS = idioms(
  [12, '(binary (binary a k) l)', '(compare (binary a k) l)', '(any a k)'],
  [7, '(arith (arith a k) l)'],
  [3, '(unary (binary a k))', '(binary (unary a) k)', '(compare (add a k) l)', '(compare a k)', '(binary a k)'],
  [2, '(compare (unary a) k)', '(unary (binary a b))', '(binary (binary a b) b)', '(binary (binary a k) k)'],
  [2, '(convert (convert a))', '(binary (convert a) k)', '(convert (binary a k))', '(compare (convert a) k)'],
  [2, '(select (compare a b) a b)', '(select (compare a k) a k)', '(logic (compare a k) (compare a l))'],
  [3, '(any (select (compare a b) k l) m)'],
  [1.5, '(extreme (extreme a k) l)', '(binary (unary a) (unary b))', '(binary (unary a) b)', '(not (compare a b))'],
  [1, '(unary (unary a))', '(binary a a)', '(compare a a)', '(binary (unary a) a)', '(neg (arith a k))'],
  [1, '(arith (neg a) k)', '(add (add a b) b)', '(add a (add a b))', '(div (mul a k) k)', '(mul (div a k) k)'],
  [1, '(compare (add a b) a)', '(compare (sub a b) 0)', '(compare (binary a c) (binary b c))', '(add (mul a b) c)'],
  [
    1,
    '(compare (add a k) (add b k))',
    '(compare (unary a) (unary b))',
    '(add (mul a k) (mul a l))',
    '(add (mul a k) a)',
  ],
  [1, '(select (order a 0) (neg a) a)', '(select (compare a k) l m)', '(select (compare a b) 1 0)', '(clamp a k l)'],
  [
    1,
    '(logic (compare a b) (compare a b))',
    '(logic (compare a k) (compare b k))',
    '(binary (select (compare a b) k l) m)',
  ],
  [0.7, '(add (mul a b) (mul a c))', '(add (arith a c) (arith b c))', '(add (add a k) (add b l))', '(div (mul a b) b)'],
  [0.7, '(sub a (mul (div a b) b))', '(sub a (mul (div a k) k))', '(neg (extreme a b))', '(extreme (neg a) (neg b))'],
  [
    0.7,
    '(extreme a (neg a))',
    '(extreme (extreme a b) a)',
    '(abs (neg a))',
    '(abs (mul a k))',
    '(compare (extreme a b) a)',
  ],
  [0.7, '(compare (select (compare a b) k l) k)', '(select (not (compare a b)) a c)', '(select (equal a b) c a)'],
  [0.5, '(select (compare a k) (binary a l) a)', '(select (order a k) k (extreme a l))', '(clamp (clamp a k l))'],
  [
    0.5,
    '(not (logic (compare a k) (compare b l)))',
    '(binary (convert a) (convert b))',
    '(compare (convert a) (convert b))',
  ],
);

export const INTEGER_IDIOMS: readonly Idiom[] = [
  ...OF_ALL_NUMBERS,
  ...idioms(
    [3, '(junction (order a k) (order a l))', '(arith (arith k a) l)', '(arith k (arith l a))', '(order (neg a) k)'],
    [3, '(shift (shift a k) l)', '(bit (bit a k) l)', '(and (shift a k) l)', '(equal (bit a k) l)'],
    [
      1.5,
      '(shr (shl a k) k)',
      '(shl (shr a k) k)',
      '(shift (bit a k) l)',
      '(compare (shift a k) l)',
      '(div a k)',
      '(rem a k)',
    ],
    [1, '(bit (shl a k) (shr a w))', '(bit (bit a k) (bit a l))', '(bit (bit a k) (bit b l))', '(bit (bit a b) b)'],
    [1, '(bit (neg a) (neg b))', '(neg (bit a b))', '(add (neg a) 1)', '(equal (and a k) 0)', '(equal (and a k) k)'],
    [
      1,
      '(equal (rem a k) 0)',
      '(field (shift a k))',
      '(and (field a) k)',
      '(field (field a))',
      '(binary (bit a b) (bit a b))',
    ],
    [
      0.7,
      '(bit (shift a k) (shift b k))',
      '(and a (add a 1))',
      '(mul a (shl 1 b))',
      '(div a (shl 1 b))',
      '(shr (add a b) 1)',
    ],
    [0.7, '(bit (and a c) (and b (neg c)))', '(convert (shift (convert a) k))', '(select (equal (and a k) 0) l m)'],
  ),
];

export const FLOAT_IDIOMS: readonly Idiom[] = [
  ...OF_ALL_NUMBERS,
  ...idioms(
    [4, '(arith (arith k a) l)', '(arith k (arith l a))', '(order (arith a k) l)', '(extreme (extreme a k) l)'],
    [8, '(arith (arith a k) l)', '(any (any a))'],
    [2, '(mix a b k)', '(mix a k l)', '(power a k)', '(power (power a))', '(round (add a k))', '(round (neg a))'],
    [
      1,
      '(power (mul a a))',
      '(div 1 (power a))',
      '(mul (power a) (power b))',
      '(sub a (round a))',
      '(div k (div l a))',
    ],
    [1, '(add a (mul (sub b a) c))', '(clamp (arith a k) 0 1)', '(convert (round a))', '(mul a (abs a))'],
  ),
];

export const VECTOR_IDIOMS: readonly Idiom[] = idioms(
  [3, '(shuffle (shuffle a b) c)', '(extract (shuffle a b))', '(extract (insert a))', '(insert (insert a))'],
  [
    1,
    '(shuffle (shuffle a k) (shuffle a b))',
    '(extract (binary a k))',
    '(extract (mix a b k))',
    '(shuffle (binary a k) b)',
  ],
  [1, '(construct (extract a) (extract a) (extract a) (extract a))', '(construct (extract a) (extract b))'],
  [1, '(insert (extract a) a)', '(insert (extract a) b)', '(shuffle (insert a) b)', '(shuffle (construct) a)'],
  [1, '(quantify (compare a k))', '(quantify (not (compare a b)))', '(not (quantify (compare a b)))', '(select k a b)'],
  [1, '(product a k)', '(extract (convert a))', '(extract (select (compare a b) a b))', '(binary (shuffle a a) k)'],
);

export const MATRIX_IDIOMS: readonly Idiom[] = idioms(
  [2, '(product a k)', '(product (product a b) c)', '(product (product a k) l)', '(product (matrix a) b)'],
  [1, '(matrix (product a b))', '(matrix (matrix a))', '(product (matrix a) (matrix b))', '(product (matrix a) a)'],
  [1, '(extract (matrix a))', '(extract (product a b))', '(matrix (insert a))', '(matrix a)'],
);
