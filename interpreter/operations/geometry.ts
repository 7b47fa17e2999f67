// Instructions on whole vectors and matrices. A matrix is the row of its columns.
import { Glsl, Op } from '../../spirv/enums.generated.ts';
import { negated, ONE, type Reals, ZERO } from '../floats/reals.ts';
import { ABSOLUTE, SQUARE_ROOT } from '../floats/rules.ts';
import type { Real } from '../floats/terms.ts';
import { realAt, setReal } from '../machine/lane.ts';
import type { Compiler, OperationTable } from './table.ts';

type Vector = readonly Real[];
/** The length of a matrix's shape is the number of its columns. */
type Formula = (reals: Reals, operands: readonly Vector[], shapes: readonly { readonly length: number }[]) => Vector;
type Formulas = Readonly<Record<number, Formula>>;

function onWholes(formula: Formula): Compiler {
  return (program, { id, operands }) => {
    const reals = program.realsFor(id, program.layoutOf(id).scalar.width);
    const to = program.slot(id);
    const slots = operands.map((operand) => program.slot(operand));
    const layouts = operands.map((operand) => program.layoutOf(operand));
    return (lane) => {
      const given = slots.map((slot, index) => {
        const vector: Real[] = [];
        for (let cell = 0; cell < layouts[index].cells; cell++) vector.push(realAt(lane, slot + cell));
        return vector;
      });
      const result = formula(reals, given, layouts);
      for (let cell = 0; cell < result.length; cell++) setReal(lane, to + cell, result[cell]);
    };
  };
}

/** `a` has `inner` columns and `b` has `inner` rows. */
function product(reals: Reals, a: Vector, b: Vector, inner: number): Vector {
  const rows = a.length / inner;
  const result: Real[] = [];
  for (let column = 0; column < b.length; column += inner) {
    for (let row = 0; row < rows; row++) {
      let sum = reals.multiply(a[row], b[column]);
      for (let at = 1; at < inner; at++) sum = reals.add(sum, reals.multiply(a[at * rows + row], b[column + at]));
      result.push(sum);
    }
  }
  return result;
}

function cofactor(reals: Reals, matrix: Vector, size: number, column: number, row: number): Real {
  const minor = matrix.filter((_, at) => Math.floor(at / size) !== column && at % size !== row);
  const value = determinant(reals, minor, size - 1);
  return (column + row) % 2 === 0 ? value : negated(value);
}

function determinant(reals: Reals, matrix: Vector, size: number): Real {
  if (size === 1) return matrix[0];
  const column = matrix.slice(0, size);
  return reals.dot(
    column,
    column.map((_, row) => cofactor(reals, matrix, size, 0, row)),
  );
}

function length(reals: Reals, vector: Vector): Real {
  const root = () => reals.apply(SQUARE_ROOT, reals.dot(vector, vector));
  return vector.length === 1 ? reals.either(reals.apply(ABSOLUTE, vector[0]), root) : root();
}

function withDoubt(vector: Vector, more: number): Vector {
  return vector.map((real) => ({ ...real, doubt: real.doubt + more }));
}

/** Vulkan states no precision for determinants and inverses. They get that of cofactors, with this many units more. */
const ELIMINATION_UNITS = 16;

function looseDeterminant(reals: Reals, matrix: Vector, size: number): Real {
  return loosened(reals, determinant(reals, matrix, size));
}

function loosened({ mode }: Reals, real: Real): Real {
  return real.terms ? { ...real, doubt: real.doubt + ELIMINATION_UNITS * mode.precision.unit * real.terms.size } : real;
}

export const GEOMETRY_FORMULAS: Formulas = {
  [Op.Dot]: (reals, [a, b]) => [reals.dot(a, b)],
  [Op.VectorTimesMatrix]: (reals, [a, b]) => product(reals, a, b, a.length),
  [Op.MatrixTimesVector]: (reals, [a, b]) => product(reals, a, b, b.length),
  [Op.MatrixTimesMatrix]: (reals, [a, b], [left]) => product(reals, a, b, left.length),
  [Op.OuterProduct]: (reals, [a, b]) => product(reals, a, b, 1),
};

export const GLSL_GEOMETRY_FORMULAS: Formulas = {
  [Glsl.Determinant]: (reals, [matrix], [layout]) => [looseDeterminant(reals, matrix, layout.length)],
  [Glsl.MatrixInverse]: (reals, [matrix], [{ length: size }]) => {
    const divisor = looseDeterminant(reals, matrix, size);
    return matrix.map((_, at) =>
      reals.divide(loosened(reals, cofactor(reals, matrix, size, at % size, Math.floor(at / size))), divisor),
    );
  },
  [Glsl.Length]: (reals, [vector]) => [length(reals, vector)],
  [Glsl.Distance]: (reals, [a, b]) => [
    length(
      reals,
      a.map((x, at) => reals.subtract(x, b[at])),
    ),
  ],
  [Glsl.Cross]: (reals, [a, b]) =>
    a.map((_, at) => {
      const [next, last] = [(at + 1) % 3, (at + 2) % 3];
      return reals.subtract(reals.multiply(a[next], b[last]), reals.multiply(b[next], a[last]));
    }),
  [Glsl.Normalize]: (reals, [vector]) => {
    const divisor = length(reals, vector);
    return vector.map((x) => reals.divide(x, divisor));
  },
  [Glsl.FaceForward]: (reals, [normal, incident, reference]) => {
    const facing = reals.dot(reference, incident);
    return withDoubt(facing.value < 0 ? normal : normal.map(negated), reals.doubtOfOrder(facing, ZERO));
  },
  [Glsl.Reflect]: (reals, [incident, normal]) => {
    const cosine = reals.dot(normal, incident);
    return incident.map((x, at) => reals.subtract(x, reals.multiply(reals.add(cosine, cosine), normal[at])));
  },
  [Glsl.Refract]: (reals, [incident, normal, [eta]]) => {
    const cosine = reals.dot(normal, incident);
    const sineSquared = reals.subtract(ONE, reals.multiply(cosine, cosine));
    const k = reals.subtract(ONE, reals.multiply(reals.multiply(eta, eta), sineSquared));
    const scale = reals.add(reals.multiply(eta, cosine), reals.apply(SQUARE_ROOT, k));
    const bent = incident.map((x, at) =>
      k.value < 0 ? ZERO : reals.subtract(reals.multiply(eta, x), reals.multiply(scale, normal[at])),
    );
    return withDoubt(bent, reals.doubtOfOrder(k, ZERO));
  },
};

function tableOf(formulas: Formulas): OperationTable {
  return Object.fromEntries(Object.entries(formulas).map(([opcode, formula]) => [opcode, onWholes(formula)]));
}

export const GEOMETRY_OPERATIONS: OperationTable = tableOf(GEOMETRY_FORMULAS);
export const GLSL_GEOMETRY_OPERATIONS: OperationTable = tableOf(GLSL_GEOMETRY_FORMULAS);
