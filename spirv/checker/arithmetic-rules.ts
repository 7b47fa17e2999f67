// Arithmetic, bit, relational and conversion instructions.
import { Op } from '../enums.generated.ts';
import type { Id } from '../instruction.ts';
import type { Module } from '../module.ts';
import { opcodesFrom as range } from '../opcode-ranges.ts';
import { componentCountOf, componentTypeOf, elementCountOf, elementTypeOf, isPointerType, widthOf } from '../types.ts';
import {
  AS_FIRST,
  AS_RESULT,
  BOOL,
  BOOLS,
  both,
  type CheckedInstruction,
  type Complaint,
  expectation,
  FLOAT,
  FLOATS,
  INT,
  INTS,
  MATRIX,
  type Rule,
  type RuleTable,
  SAME_COUNT,
  SAME_SHAPE,
  signature,
  UINTS,
  VECTOR,
} from './rule.ts';

const OTHER_WIDTH = expectation(
  "with the result's size and another width",
  (type, checked) => SAME_COUNT.holds(type, checked) && !SAME_SHAPE.holds(type, checked),
);
const WIDTH_OF_FIRST = expectation(
  'and the width of the first operand',
  (type, { module, operands }) => widthOf(module, type) === widthOf(module, module.typeOf(operands[0])),
);
const INTEGER_PAIR = expectation('a struct of two equal integer types', (type, checked) => {
  const struct = checked.module.definition(type);
  if (struct?.opcode !== Op.TypeStruct || struct.operands.length !== 2) return false;
  return struct.operands[0] === struct.operands[1] && INTS.holds(struct.operands[0], checked);
});
const AS_MEMBER = expectation(
  "of the type of the result's members",
  (type, checked) => type === elementTypeOf(checked.module, checked.type, 0),
);

/** A scalar is 1 by 1, and a vector is one column. */
interface Grid {
  readonly scalar: Id;
  readonly rows: number;
  readonly columns: number;
}

function gridOf(module: Module, type: Id): Grid {
  const isMatrix = module.opcodeOf(type) === Op.TypeMatrix;
  const column = isMatrix ? elementTypeOf(module, type, 0) : type;
  return {
    scalar: componentTypeOf(module, column),
    rows: componentCountOf(module, column),
    columns: isMatrix ? elementCountOf(module, type) : 1,
  };
}

function linearAlgebra(kinds: Rule, fits: (result: Grid, left: Grid, right: Grid) => boolean): Rule {
  return (checked) => {
    const { module, type, operands } = checked;
    const complaint = kinds(checked);
    if (complaint) return complaint;
    const [result, left, right = left] = [type, ...operands.map((id) => module.typeOf(id))].map((each) =>
      gridOf(module, each),
    );
    if (!FLOAT.holds(result.scalar, checked) || left.scalar !== result.scalar || right.scalar !== result.scalar) {
      return 'its result and operands must be made of one float type';
    }
    return fits(result, left, right) ? undefined : 'the sizes of its result and operands do not fit together';
  };
}

function checkBitcast(checked: CheckedInstruction): Complaint {
  const { module, type, operands } = checked;
  const types = [type, module.typeOf(operands[0])];
  if (types.some((each) => widthOf(module, each) === 0 && !isPointerType(module, each))) {
    return 'it converts only numbers, vectors of them and pointers';
  }
  if (types.some((each) => isPointerType(module, each))) {
    return types.some((each) => FLOATS.holds(each, checked))
      ? 'it cannot convert between pointers and floats'
      : undefined;
  }
  const [to, from] = types.map((each) => widthOf(module, each) * componentCountOf(module, each));
  return to === from ? undefined : `it turns ${from} bits into ${to}`;
}

// biome-ignore format: a table
export const ARITHMETIC_RULES: RuleTable = [
  [[Op.FNegate, Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.FRem, Op.FMod, Op.QuantizeToF16, ...range(Op.DPdx, Op.FwidthCoarse)],
    signature(FLOATS, AS_RESULT)],
  [[Op.UDiv, Op.UMod], signature(UINTS, AS_RESULT)],
  [[Op.SNegate, Op.IAdd, Op.ISub, Op.IMul, Op.SDiv, Op.SRem, Op.SMod, ...range(Op.BitwiseOr, Op.Not)],
    signature(INTS, both(INTS, SAME_SHAPE))],
  [range(Op.IAddCarry, Op.SMulExtended), signature(INTEGER_PAIR, AS_MEMBER)],
  [range(Op.ShiftRightLogical, Op.ShiftLeftLogical), signature(INTS, both(INTS, SAME_SHAPE), both(INTS, SAME_COUNT))],
  [[Op.BitFieldInsert], signature(INTS, AS_RESULT, AS_RESULT, INT)],
  [[Op.BitFieldSExtract, Op.BitFieldUExtract], signature(INTS, AS_RESULT, INT)],
  [[Op.BitReverse], signature(INTS, AS_RESULT)],
  [[Op.BitCount], signature(INTS, both(INTS, SAME_COUNT))],

  [[Op.Any, Op.All], signature(BOOL, both(BOOLS, expectation('of several components', VECTOR.holds)))],
  [range(Op.IsNan, Op.SignBitSet), signature(BOOLS, both(FLOATS, SAME_COUNT))],
  [[...range(Op.LessOrGreater, Op.Unordered), ...range(Op.FOrdEqual, Op.FUnordGreaterThanEqual)],
    signature(BOOLS, both(FLOATS, SAME_COUNT), AS_FIRST)],
  [range(Op.LogicalEqual, Op.LogicalNot), signature(BOOLS, AS_RESULT)],
  [range(Op.IEqual, Op.SLessThanEqual), signature(BOOLS, both(both(INTS, SAME_COUNT), WIDTH_OF_FIRST))],

  [[Op.ConvertFToU], signature(UINTS, both(FLOATS, SAME_COUNT))],
  [[Op.ConvertFToS], signature(INTS, both(FLOATS, SAME_COUNT))],
  [[Op.ConvertSToF, Op.ConvertUToF], signature(FLOATS, both(INTS, SAME_COUNT))],
  [[Op.UConvert], signature(UINTS, both(INTS, OTHER_WIDTH))],
  [[Op.SConvert], signature(INTS, both(INTS, OTHER_WIDTH))],
  [[Op.FConvert], signature(FLOATS, both(both(FLOATS, SAME_COUNT), expectation('and of another type', (type, checked) => type !== checked.type)))],
  [[Op.Bitcast], checkBitcast],

  [[Op.Dot], linearAlgebra(signature(FLOAT, VECTOR), (_, a, b) => a.rows === b.rows)],
  [[Op.VectorTimesScalar], linearAlgebra(signature(VECTOR, AS_RESULT, FLOAT), () => true)],
  [[Op.MatrixTimesScalar], linearAlgebra(signature(MATRIX, AS_RESULT, FLOAT), () => true)],
  [[Op.VectorTimesMatrix], linearAlgebra(signature(VECTOR, VECTOR, MATRIX), (r, a, b) => a.rows === b.rows && r.rows === b.columns)],
  [[Op.MatrixTimesVector], linearAlgebra(signature(VECTOR, MATRIX, VECTOR), (r, a, b) => a.columns === b.rows && r.rows === a.rows)],
  [[Op.MatrixTimesMatrix], linearAlgebra(signature(MATRIX, MATRIX), (r, a, b) => a.columns === b.rows && r.rows === a.rows && r.columns === b.columns)],
  [[Op.OuterProduct], linearAlgebra(signature(MATRIX, VECTOR), (r, a, b) => r.rows === a.rows && r.columns === b.rows)],
  [[Op.Transpose], linearAlgebra(signature(MATRIX, MATRIX), (r, a) => r.rows === a.columns && r.columns === a.rows)],
];
