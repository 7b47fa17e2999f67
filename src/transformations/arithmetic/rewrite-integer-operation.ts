import { Op } from '../../spirv/enums.generated.ts';
import { defineRewrite, type Form, type Operation } from './forms/define.ts';
import type { Draft, Operand } from './forms/draft.ts';
import { isInt, type Value } from './forms/shape.ts';

const {
  IAdd,
  ISub,
  IMul,
  SNegate,
  Not,
  BitwiseAnd,
  BitwiseOr,
  BitwiseXor,
  ShiftLeftLogical,
  ShiftRightLogical,
  ShiftRightArithmetic,
} = Op;

/** Writes an operation whose result has the type of the original's. */
type Apply = (opcode: Op, ...operands: Operand[]) => Value;

function law(opcode: Op, write: (op: Apply, a: Value, b: Value, draft: Draft) => Value): Form<Operation> {
  return {
    suits: (operation) => operation.opcode === opcode && isInt(operation.result),
    write: (draft, { result, inputs: [a, b] }) =>
      write((next, ...operands) => draft.convert(next, result, ...operands), a, b, draft),
  };
}

/** Rewrites an integer operation by an identity of two's complement arithmetic. None adds a case that is undefined. */
export const rewriteIntegerOperation = defineRewrite({
  kind: 'rewrite_integer_operation',
  summary: "Rewrites integer arithmetic by an identity of two's complement.",
  weight: 3,
  opcodes: [
    IAdd,
    ISub,
    IMul,
    SNegate,
    Not,
    BitwiseAnd,
    BitwiseOr,
    BitwiseXor,
    ShiftLeftLogical,
    ShiftRightArithmetic,
    Op.UMod,
  ],
  forms: {
    'sum-as-difference': law(IAdd, (op, a, b) => op(ISub, a, op(SNegate, b))),
    'sum-as-bits': law(IAdd, (op, a, b) => op(IAdd, op(BitwiseOr, a, b), op(BitwiseAnd, a, b))),
    'sum-with-offsets': law(IAdd, (op, a, b, draft) => {
      const key = draft.anyConstant(a);
      return op(ISub, op(IAdd, a, key), op(ISub, key, b));
    }),
    'difference-as-sum': law(ISub, (op, a, b) => op(IAdd, op(SNegate, b), a)),
    'difference-negated': law(ISub, (op, a, b) => op(SNegate, op(ISub, b, a))),
    'difference-complemented': law(ISub, (op, a, b) => op(Not, op(IAdd, op(Not, a), b))),
    'product-of-negatives': law(IMul, (op, a, b) => op(IMul, op(SNegate, a), op(SNegate, b))),
    'product-distributed': law(IMul, (op, a, b, draft) => {
      const key = draft.anyConstant(b);
      return op(IAdd, op(IMul, a, op(ISub, b, key)), op(IMul, a, key));
    }),
    'negation-as-complement': law(SNegate, (op, a) => op(IAdd, op(Not, a), 1)),
    'complement-as-negation': law(Not, (op, a) => op(ISub, op(SNegate, a), 1)),
    'and-by-de-morgan': law(BitwiseAnd, (op, a, b) => op(Not, op(BitwiseOr, op(Not, a), op(Not, b)))),
    'or-by-de-morgan': law(BitwiseOr, (op, a, b) => op(Not, op(BitwiseAnd, op(Not, a), op(Not, b)))),
    'xor-as-difference': law(BitwiseXor, (op, a, b) => op(ISub, op(BitwiseOr, a, b), op(BitwiseAnd, a, b))),
    'xor-with-keys': law(BitwiseXor, (op, a, b, draft) => {
      const key = draft.anyConstant(a);
      return op(BitwiseXor, op(BitwiseXor, a, key), op(BitwiseXor, key, b));
    }),
    'shift-as-product': law(ShiftLeftLogical, (op, a, b, draft) =>
      op(IMul, a, op(ShiftLeftLogical, draft.constant(a, 1), b)),
    ),
    'arithmetic-shift-as-logical': law(ShiftRightArithmetic, (op, a, b) => {
      const sign = op(ShiftRightArithmetic, a, a.width - 1);
      return op(BitwiseXor, op(ShiftRightLogical, op(BitwiseXor, a, sign), b), sign);
    }),
    'remainder-by-division': law(Op.UMod, (op, a, b) => op(ISub, a, op(IMul, op(Op.UDiv, a, b), b))),
  },
});
