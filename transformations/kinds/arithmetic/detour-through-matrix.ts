import { Op } from '../../../spirv/enums.generated.ts';
import { times } from '../../../spirv/lists.ts';
import { elementCountOf, elementTypeOf } from '../../../spirv/types.ts';
import { defineDetour } from './forms/define-detour.ts';
import type { Draft } from './forms/draft.ts';
import { whereModerate } from './forms/moderate.ts';
import { matrixShape } from './forms/nest.ts';
import { isFloat, isScalar, isVector, type Shape, shapeOf, type Value, valueWith, withLanes } from './forms/shape.ts';

function anySize(draft: Draft): number {
  return 2 + draft.parameters.below(3);
}

function column(draft: Draft, shape: Shape, matrix: Value, at: number): Value {
  return draft.write(Op.CompositeExtract, shape, matrix.id, at);
}

/** A constant matrix whose column `at` is the unit vector `unitOf(at)`, or zero where that is out of range. */
function unitColumns(draft: Draft, shape: Shape, count: number, unitOf: (at: number) => number): Value {
  const { declarations } = draft;
  const columns = times(count, (at) =>
    unitOf(at) < shape.lanes || draft.parameters.below(32) < 31
      ? draft.constant(
          shape,
          times(shape.lanes, (row) => Number(row === unitOf(at))),
        )
      : draft.blank(Op.ConstantNull, shape),
  );
  const matrix = matrixShape(draft, shape, count);
  return valueWith(
    declarations.global(
      Op.ConstantComposite,
      matrix.aggregate,
      columns.map(({ id }) => id),
    ),
    matrix,
  );
}

/**
 * Takes a float, vector or matrix through the matrix instructions. Transposes only move values. The products have
 * one term that is the value times 1, and others that are exactly zero, so no order of summing can round.
 */
export const detourThroughMatrix = defineDetour({
  kind: 'detour_through_matrix',
  summary: 'Takes a value through transposes or products with unit vectors.',
  weight: 2.5,
  forms: {
    'transpose-twice': {
      suits: ({ sort }) => sort === Op.TypeMatrix,
      write(draft, x) {
        const { module } = draft.context;
        const old = shapeOf(module, elementTypeOf(module, x.aggregate, 0));
        const turned = matrixShape(draft, withLanes(old, elementCountOf(module, x.aggregate)), old.lanes);
        return draft.convert(Op.Transpose, x, draft.convert(Op.Transpose, turned, x));
      },
    },
    'as-row': {
      suits: (x, module) => isFloat(x) && module.isShader,
      write(draft, x) {
        const vector = isScalar(x) ? draft.vector([x, draft.filler(x)]) : x;
        const count = anySize(draft);
        const place = draft.parameters.below(count);
        const shape = matrixShape(draft, vector, count);
        const matrix = draft.convert(
          Op.CompositeConstruct,
          shape,
          ...times(count, (at) => (at === place ? vector : draft.filler(vector))),
        );
        const turned = draft.convert(Op.Transpose, matrixShape(draft, withLanes(x, count), vector.lanes), matrix);
        if (isScalar(x)) return draft.write(Op.CompositeExtract, x, turned.id, 0, place);
        return column(draft, x, draft.convert(Op.Transpose, shape, turned), place);
      },
    },
    'vector-times-one': whereModerate((draft, x) => {
      const one = draft.constant(withLanes(x, 1), -1);
      return draft.apply(Op.VectorTimesScalar, draft.apply(Op.FNegate, x), one);
    }, isVector),
    'outer-product': whereModerate((draft, x) => {
      const factors = draft.constant(withLanes(x, 2), [0.5, 2]);
      const shape = matrixShape(draft, x, 2);
      const product = draft.convert(Op.OuterProduct, shape, x, factors);
      return column(
        draft,
        x,
        draft.convert(Op.MatrixTimesScalar, shape, product, draft.constant(withLanes(x, 1), 2)),
        0,
      );
    }, isVector),
    dot: whereModerate((draft, x) => {
      const count = anySize(draft);
      const place = draft.parameters.below(count);
      const vector = draft.vector(times(count, (at) => (at === place ? x : draft.anyConstant(x))));
      const unit = draft.constant(
        vector,
        times(count, (at) => Number(at === place)),
      );
      return draft.convert(Op.Dot, x, ...(draft.flag() ? [vector, unit] : [unit, vector]));
    }, isScalar),
    'unit-matrix': whereModerate((draft, x) => {
      const [rows, columns] = [anySize(draft), anySize(draft)];
      const [row, place] = [draft.parameters.below(rows), draft.parameters.below(columns)];
      let matrix = unitColumns(draft, withLanes(x, rows), columns, (at) => (at === place ? row : rows));
      if (draft.flag()) {
        const identity = unitColumns(draft, withLanes(x, columns), columns, (at) => at);
        matrix = draft.apply(Op.MatrixTimesMatrix, matrix, identity);
      }
      return draft.flag()
        ? draft.lane(draft.convert(Op.MatrixTimesVector, withLanes(x, rows), matrix, draft.splat(x, columns)), row)
        : draft.lane(draft.convert(Op.VectorTimesMatrix, withLanes(x, columns), draft.splat(x, rows), matrix), place);
    }, isScalar),
  },
});
