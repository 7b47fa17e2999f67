import { Op } from '../../../../spirv/enums.generated.ts';
import { times } from '../../../../spirv/lists.ts';
import type { Draft } from './draft.ts';
import {
  aggregateShape,
  boolShape,
  floatShape,
  intShape,
  isFloat,
  isScalar,
  isVector,
  type Shape,
  type Value,
  withLanes,
} from './shape.ts';

/** One level of a composite type around a value. */
export interface Level {
  readonly shape: Shape;
  readonly elements: readonly Shape[];
  /** Where the value is. */
  readonly index: number;
}

export function matrixShape({ declarations }: Draft, column: Shape, count: number): Shape {
  return aggregateShape(Op.TypeMatrix, declarations.global(Op.TypeMatrix, 0, [declarations.type(column), count]));
}

/** A vector, matrix, array or struct type, by the parameters, that has an element of the shape. */
export function anyLevel(draft: Draft, element: Shape): Level {
  const { declarations, parameters } = draft;
  const choice = parameters.below(3);
  const isNumeric = isScalar(element) || (isFloat(element) && isVector(element) && draft.context.module.isShader);
  const count = (choice === 2 && isNumeric ? 2 : 1) + parameters.below(3);
  const index = parameters.below(count);
  if (choice === 0) {
    const others = [element, intShape(), boolShape(), floatShape(32, 2)];
    const elements = times(count, (at) => (at === index ? element : draft.oneOf(others)));
    const type = declarations.global(
      Op.TypeStruct,
      0,
      elements.map((member) => declarations.type(member)),
    );
    return { shape: aggregateShape(Op.TypeStruct, type), elements, index };
  }
  const elements = times(count, () => element);
  if (choice === 2 && isNumeric)
    return {
      shape: isScalar(element) ? withLanes(element, count) : matrixShape(draft, element, count),
      elements,
      index,
    };
  const type = declarations.global(Op.TypeArray, 0, [declarations.type(element), draft.count(count).id]);
  return { shape: aggregateShape(Op.TypeArray, type), elements, index };
}

/** A composite with the value in its place, and fillers elsewhere. */
export function wrap(draft: Draft, { shape, elements, index }: Level, value: Value): Value {
  const parts = elements.map((element, at) => (at === index ? value : draft.filler(element)));
  return draft.convert(Op.CompositeConstruct, shape, ...parts);
}
