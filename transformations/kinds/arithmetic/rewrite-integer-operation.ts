import { Op } from '../../../spirv/enums.generated.ts';
import { defineRewrite, type Operation } from './forms/define-rewrite.ts';
import type { Draft, Operand } from './forms/draft.ts';
import type { Form } from './forms/form-tables.ts';
import { isInt, type Value } from './forms/shape.ts';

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
    Op.IAdd,
    Op.ISub,
    Op.IMul,
    Op.SNegate,
    Op.Not,
    Op.BitwiseAnd,
    Op.BitwiseOr,
    Op.BitwiseXor,
    Op.ShiftLeftLogical,
    Op.ShiftRightArithmetic,
    Op.UMod,
  ],
  forms: {
    'sum-as-difference': law(Op.IAdd, (op, a, b) => op(Op.ISub, a, op(Op.SNegate, b))),
    'sum-as-bits': law(Op.IAdd, (op, a, b) => op(Op.IAdd, op(Op.BitwiseOr, a, b), op(Op.BitwiseAnd, a, b))),
    'sum-with-offsets': law(Op.IAdd, (op, a, b, draft) => {
      const key = draft.anyConstant(a);
      return op(Op.ISub, op(Op.IAdd, a, key), op(Op.ISub, key, b));
    }),
    'difference-as-sum': law(Op.ISub, (op, a, b) => op(Op.IAdd, op(Op.SNegate, b), a)),
    'difference-negated': law(Op.ISub, (op, a, b) => op(Op.SNegate, op(Op.ISub, b, a))),
    'difference-complemented': law(Op.ISub, (op, a, b) => op(Op.Not, op(Op.IAdd, op(Op.Not, a), b))),
    'product-of-negatives': law(Op.IMul, (op, a, b) => op(Op.IMul, op(Op.SNegate, a), op(Op.SNegate, b))),
    'product-distributed': law(Op.IMul, (op, a, b, draft) => {
      const key = draft.anyConstant(b);
      return op(Op.IAdd, op(Op.IMul, a, op(Op.ISub, b, key)), op(Op.IMul, a, key));
    }),
    'negation-as-complement': law(Op.SNegate, (op, a) => op(Op.IAdd, op(Op.Not, a), 1)),
    'complement-as-negation': law(Op.Not, (op, a) => op(Op.ISub, op(Op.SNegate, a), 1)),
    'and-by-de-morgan': law(Op.BitwiseAnd, (op, a, b) => op(Op.Not, op(Op.BitwiseOr, op(Op.Not, a), op(Op.Not, b)))),
    'or-by-de-morgan': law(Op.BitwiseOr, (op, a, b) => op(Op.Not, op(Op.BitwiseAnd, op(Op.Not, a), op(Op.Not, b)))),
    'xor-as-difference': law(Op.BitwiseXor, (op, a, b) => op(Op.ISub, op(Op.BitwiseOr, a, b), op(Op.BitwiseAnd, a, b))),
    'xor-with-keys': law(Op.BitwiseXor, (op, a, b, draft) => {
      const key = draft.anyConstant(a);
      return op(Op.BitwiseXor, op(Op.BitwiseXor, a, key), op(Op.BitwiseXor, key, b));
    }),
    'shift-as-product': law(Op.ShiftLeftLogical, (op, a, b, draft) =>
      op(Op.IMul, a, op(Op.ShiftLeftLogical, draft.constant(a, 1), b)),
    ),
    'arithmetic-shift-as-logical': law(Op.ShiftRightArithmetic, (op, a, b) => {
      const sign = op(Op.ShiftRightArithmetic, a, a.width - 1);
      return op(Op.BitwiseXor, op(Op.ShiftRightLogical, op(Op.BitwiseXor, a, sign), b), sign);
    }),
    'remainder-by-division': law(Op.UMod, (op, a, b) => op(Op.ISub, a, op(Op.IMul, op(Op.UDiv, a, b), b))),
  },
});
