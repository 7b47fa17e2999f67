// Instructions on whole vectors and matrices of floats.
import type { Real } from '../../../interpreter/floats/terms.ts';
import { GEOMETRY_FORMULAS, GLSL_GEOMETRY_FORMULAS } from '../../../interpreter/operations/geometry.ts';
import { Glsl, Op } from '../../../spirv/enums.generated.ts';
import type { Chooser } from '../../../transformations/engine/generation/chooser.ts';
import { isScalar, rowOf, scalarOf, type Type } from '../module/types.ts';
import { isReal, isSharp } from '../values/cells.ts';
import { ifSharp, realsOf } from './floats.ts';
import {
  core,
  type Group,
  glsl,
  type Instruction,
  type Operation,
  perComponent,
  rowsFor,
  type Sort,
  UNSAFE,
} from './operation.ts';

/** The result's type and then the operands'. `size` draws a dimension that is free. */
type Signature = (given: Type, size: () => number) => readonly Type[] | false;

const sizeFrom = (choose: Chooser) => (): number => choose.oneOf([2, 2, 3, 3, 4]);

function row(instruction: Instruction, group: Group, weight: number, signature: Signature): Operation {
  const formula = (instruction.isGlsl ? GLSL_GEOMETRY_FORMULAS : GEOMETRY_FORMULAS)[instruction.opcode];
  return rowsFor('float', 'matrix')(instruction, group, weight, (given, { choose }) => {
    const [result, ...operands] = signature(given, sizeFrom(choose)) || [];
    if (!result) return undefined;
    const [reals, shapes] = [realsOf(given), operands.map(({ parts }) => parts)];
    return {
      result,
      operands,
      evaluate(all) {
        if (!all.every((cells) => cells.every(isReal))) return undefined;
        const cells = formula(reals, all as readonly (readonly Real[])[], shapes);
        return cells.every((real) => isSharp(real, reals.width)) ? cells : undefined;
      },
    };
  });
}

/** `scaled` answers the vector or matrix, which is either the given value or is multiplied by it. */
function scaling(
  opcode: Op,
  sort: Sort,
  group: Group,
  weight: number,
  scaled: (given: Type, size: () => number) => Type | false,
): Operation {
  return rowsFor(sort)(core(opcode), group, weight, (given, { choose }) => {
    const result = scaled(given, sizeFrom(choose));
    if (!result) return undefined;
    const reals = realsOf(result);
    const evaluate = perComponent(result, ([a, b]) =>
      isReal(a) && isReal(b) ? ifSharp(reals.multiply(a, b), reals) : UNSAFE,
    );
    return { result, operands: [result, scalarOf(result)], evaluate };
  });
}

const isVector = ({ kind }: Type): boolean => kind === 'vector';
const isMatrix = ({ kind }: Type): boolean => kind === 'matrix';
const isSquare = (type: Type): boolean => isMatrix(type) && type.parts.length === type.parts[0].parts.length;
/** A vector as long as a row of the matrix. */
const acrossOf = (matrix: Type): Type => rowOf(scalarOf(matrix), matrix.parts.length);

const transpose = rowsFor('matrix')(core(Op.Transpose), 'matrices', 8, (given) => {
  const [columns, rows] = [given.parts.length, given.parts[0].parts.length];
  return {
    result: rowOf(acrossOf(given), rows),
    operands: [given],
    evaluate: ([cells]) => cells.map((_, at) => cells[(at % columns) * rows + Math.floor(at / columns)]),
  };
});

export const GEOMETRY_OPERATIONS: readonly Operation[] = [
  scaling(Op.VectorTimesScalar, 'float', 'arithmetic', 6, (given) => isVector(given) && given),
  scaling(Op.VectorTimesScalar, 'float', 'arithmetic', 1.5, (given, size) => isScalar(given) && rowOf(given, size())),
  scaling(Op.MatrixTimesScalar, 'matrix', 'matrices', 6, (given) => given),
  scaling(
    Op.MatrixTimesScalar,
    'float',
    'matrices',
    0.5,
    (given, size) => isScalar(given) && rowOf(rowOf(given, size()), size()),
  ),
  transpose,
  row(core(Op.Dot), 'geometry', 8, (given) => isVector(given) && [scalarOf(given), given, given]),
  row(core(Op.VectorTimesMatrix), 'matrices', 6, (given, size) => {
    const matrix = isVector(given) ? rowOf(given, size()) : given;
    return isMatrix(matrix) && [acrossOf(matrix), matrix.parts[0], matrix];
  }),
  row(core(Op.MatrixTimesVector), 'matrices', 6, (given, size) => {
    const matrix = isVector(given) ? rowOf(rowOf(scalarOf(given), size()), given.parts.length) : given;
    return isMatrix(matrix) && [matrix.parts[0], matrix, acrossOf(matrix)];
  }),
  row(core(Op.MatrixTimesMatrix), 'matrices', 6, (given, size) => {
    if (!isMatrix(given)) return false;
    const [free, isLeft] = [size(), size() === 2];
    if (isLeft) return [rowOf(given.parts[0], free), given, rowOf(acrossOf(given), free)];
    const column = rowOf(scalarOf(given), free);
    return [rowOf(column, given.parts.length), rowOf(column, given.parts[0].parts.length), given];
  }),
  row(core(Op.OuterProduct), 'matrices', 3, (given, size) => {
    const columns = size();
    return isVector(given) && [rowOf(given, columns), given, rowOf(scalarOf(given), columns)];
  }),
  row(glsl(Glsl.Determinant), 'matrices', 4, (given) => isSquare(given) && [scalarOf(given), given]),
  row(glsl(Glsl.MatrixInverse), 'matrices', 4, (given) => isSquare(given) && [given, given]),
  row(glsl(Glsl.Length), 'geometry', 2, (given) => !isMatrix(given) && [scalarOf(given), given]),
  row(glsl(Glsl.Distance), 'geometry', 1.5, (given) => !isMatrix(given) && [scalarOf(given), given, given]),
  row(glsl(Glsl.Cross), 'geometry', 5, (given) => isVector(given) && given.parts.length === 3 && [given, given, given]),
  row(glsl(Glsl.Normalize), 'geometry', 1.5, (given) => !isMatrix(given) && [given, given]),
  row(glsl(Glsl.FaceForward), 'geometry', 1.5, (given) => !isMatrix(given) && [given, given, given, given]),
  row(glsl(Glsl.Reflect), 'geometry', 1.5, (given) => !isMatrix(given) && [given, given, given]),
  row(glsl(Glsl.Refract), 'geometry', 1.5, (given) => !isMatrix(given) && [given, given, given, scalarOf(given)]),
];
