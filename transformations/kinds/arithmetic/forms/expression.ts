// Works out the value of an expression of constants, and refuses one that two correct compilers could disagree on.

import type { ExpressionNode } from '../../../../proto/messages.generated.ts';
import { times } from '../../../../spirv/lists.ts';
import { isWellTyped, type Lane, OPERATORS } from './operations.ts';
import { boolShape, floatShape, intShape, isBool, isFloat, type Shape, withLanes } from './shape.ts';

export const LEAVES = ['Constant', 'ConstantNull', 'SpecConstant', 'Opaque'];
export const MAX_NODES = 32;

const SHAPES = new Map<string, Shape>([
  ['bool', boolShape()],
  ...[8, 16, 32, 64].flatMap((width): [string, Shape][] => [
    [`i${width}`, intShape(width, true)],
    [`u${width}`, intShape(width, false)],
  ]),
  ...[16, 32, 64].map((width): [string, Shape] => [`f${width}`, floatShape(width)]),
]);

export const TYPE_NAMES = [...SHAPES.keys()];

export function shapeNamed(type: string): Shape | undefined {
  return SHAPES.get(type);
}

/** The value of a node. */
export interface Known {
  readonly shape: Shape;
  readonly lanes: readonly Lane[];
  /** Whether a float may be some ULPs off. */
  readonly isRough: boolean;
}

/** Sums and products of such numbers have so few bits that they are exact, however a compiler regroups them. */
function isTame(value: number, width: number): boolean {
  return width === 16
    ? Number.isInteger(value) && Math.abs(value) <= 32
    : Number.isInteger(4 * value) && Math.abs(value) <= 256;
}

function laneOf(shape: Shape, value: bigint | number | boolean | undefined): Lane | undefined {
  if (value === undefined) return undefined;
  if (isFloat(shape)) return isTame(Number(value), shape.width) ? { u: 0n, s: 0n, f: Number(value) + 0 } : undefined;
  const width = isBool(shape) ? 1 : shape.width;
  return { u: BigInt.asUintN(width, BigInt(value)), s: BigInt.asIntN(width, BigInt(value)), f: Number.NaN };
}

function leafLane(shape: Shape, { operation, word }: ExpressionNode, at: number): Lane | undefined {
  if (operation === 'ConstantNull') return laneOf(shape, 0);
  const low = word[2 * at] ?? 0;
  const high = word[2 * at + 1] ?? 0;
  return laneOf(shape, isFloat(shape) ? (low | 0) / 4 : BigInt(low) | (BigInt(high) << 32n));
}

/** Undefined if the node is ill-typed, or has no one value. */
export function evaluateNode(node: ExpressionNode, earlier: readonly Known[], laneCount: number): Known | undefined {
  const { operation, operand } = node;
  const scalar = shapeNamed(node.type);
  if (!scalar || operand.some((at) => at >= earlier.length)) return undefined;
  const shape = withLanes(scalar, laneCount);
  const known = (lanes: (Lane | undefined)[], isRough: boolean): Known | undefined =>
    lanes.includes(undefined) ? undefined : { shape, lanes: lanes as Lane[], isRough };
  if (LEAVES.includes(operation))
    return known(
      times(laneCount, (at) => leafLane(shape, node, at)),
      false,
    );

  const operator = OPERATORS.get(operation);
  const inputs = operand.map((at) => earlier[at]);
  const shapes = inputs.map((input) => input.shape);
  if (inputs.length !== operator?.arity || !isWellTyped(operation, operator, shape, shapes)) return undefined;
  const takesRough = inputs.some(({ isRough }) => isRough);
  if (takesRough && !operator.precision && operation !== 'Round') return undefined;
  const isRough = operator.precision === 'rough' || (takesRough && operation !== 'Round');
  const inputsAt = (at: number): Lane[] => inputs.map((input) => input.lanes[at]);
  const lanes = times(laneCount, (at) => laneOf(shape, operator.evaluate(inputsAt(at), shape.width)));
  // Halves have no bits to spare, and a regrouped product of theirs could overflow before it meets a zero.
  const isRiskyHalf = shape.width === 16 && (isRough || (operator.precision && lanes.some((lane) => lane?.f === 0)));
  return isRiskyHalf ? undefined : known(lanes, isRough);
}

export function evaluateExpression(nodes: readonly ExpressionNode[], laneCount: number): Known[] | undefined {
  if (nodes.length === 0 || nodes.length > MAX_NODES || laneCount < 1 || laneCount > 4) return undefined;
  const values: Known[] = [];
  for (const node of nodes) {
    const value = evaluateNode(node, values, laneCount);
    if (!value) return undefined;
    values.push(value);
  }
  return values[values.length - 1].isRough ? undefined : values;
}
