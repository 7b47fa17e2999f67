// The types of a program. Scalars, vectors and matrices are unique, so `===` compares them.

export interface Type {
  readonly kind: 'bool' | 'int' | 'float' | 'vector' | 'matrix' | 'array' | 'struct';
  /** Of a scalar. */
  readonly width: number;
  readonly signed: boolean;
  readonly parts: readonly Type[];
  /** The scalar of each cell, in order. */
  readonly leaves: readonly Type[];
  /** Of an array with no plain constant for a length: the id of a specialisation constant, or 0 for a runtime array. */
  readonly length?: number | undefined;
  /** Those of an explicit layout. */
  readonly decorations?: readonly TypeDecoration[];
}

export interface TypeDecoration {
  readonly member?: number;
  readonly words: readonly number[];
}

function scalar(kind: Type['kind'], width: number, signed = false): Type {
  const leaves: Type[] = [];
  const type = { kind, width, signed, parts: [], leaves };
  leaves.push(type);
  return type;
}

export const BOOL: Type = scalar('bool', 1);
export const INTEGERS: readonly Type[] = [8, 16, 32, 64].flatMap((width) => [
  scalar('int', width),
  scalar('int', width, true),
]);
export const FLOATS: readonly Type[] = [16, 32, 64].map((width) => scalar('float', width));

export const integer = (width: number, signed: boolean): Type => INTEGERS[2 * (Math.log2(width) - 3) + Number(signed)];
export const float = (width: number): Type => FLOATS[Math.log2(width) - 4];
export const U32: Type = integer(32, false);
export const I32: Type = integer(32, true);
export const F32: Type = float(32);

export function composite(kind: Type['kind'], parts: readonly Type[]): Type {
  const leaves: Type[] = [];
  for (const part of parts) for (const leaf of part.leaves) leaves.push(leaf);
  return { kind, width: 0, signed: false, parts, leaves };
}

export const arrayOf = (element: Type, length: number): Type => composite('array', new Array(length).fill(element));
export const structOf = (members: readonly Type[]): Type => composite('struct', members);

/** Another type with no layout, to which this one can be copied logically if its parts can. */
export const withParts = ({ kind, length }: Type, parts: readonly Type[]): Type => ({
  ...composite(kind, parts),
  length,
});

const rows = new Map<Type, Type[]>();

/** A vector of scalars, or a matrix of columns. One of length 1 is the part itself. */
export function rowOf(part: Type, length: number): Type {
  if (length === 1) return part;
  const known = rows.get(part) ?? [];
  rows.set(part, known);
  known[length] ??= composite(part.kind === 'vector' ? 'matrix' : 'vector', new Array(length).fill(part));
  return known[length];
}

export const scalarOf = (type: Type): Type => type.leaves[0];
export const isScalar = (type: Type): boolean => type.parts.length === 0;
export const isPlain = (type: Type): boolean => isScalar(type) || type.kind === 'vector';
export const isAggregate = ({ kind }: Type): boolean => kind === 'array' || kind === 'struct';

export const hasMatrix = ({ kind, parts }: Type): boolean => kind === 'matrix' || parts.some(hasMatrix);

/** A scalar or vector with as many components as `shape`. */
export const shapedLike = (shape: Type, component: Type): Type => rowOf(component, shape.leaves.length);

/** The first cell of a part. */
export function cellOfPart({ parts }: Type, index: number): number {
  let cell = 0;
  for (let at = 0; at < index; at++) cell += parts[at].leaves.length;
  return cell;
}
