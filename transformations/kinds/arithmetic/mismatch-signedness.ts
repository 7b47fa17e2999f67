import { isDecorated } from '../../../spirv/decorations.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Module } from '../../../spirv/module.ts';
import { defineRewrite, type Operation } from './forms/define-rewrite.ts';
import { isLanewise, LANEWISE_OPCODES, repeat } from './forms/lanewise.ts';
import { isInt, type Shape, type Value, withSign } from './forms/shape.ts';

/** Their opcode alone says how they read their operands. */
const OPCODES = LANEWISE_OPCODES.filter(
  (opcode) =>
    [Op.SNegate, Op.IAdd, Op.ISub, Op.IMul, Op.SDiv, Op.SRem, Op.SMod, Op.BitCount, Op.ExtInst].includes(opcode) ||
    [Op.ConvertSToF, Op.ConvertUToF, Op.ConvertFToS, Op.SConvert].includes(opcode) ||
    (opcode >= Op.IEqual && opcode <= Op.SLessThanEqual) ||
    (opcode >= Op.ShiftRightLogical && opcode <= Op.Not),
);

/** The other sign would change how a driver widens a value that it keeps in 16 bits. */
function suits(operation: Operation, module: Module): boolean {
  const { instruction, opcode, inputs, result } = operation;
  return (
    module.isShader &&
    (isInt(result) || (opcode !== Op.ExtInst && inputs.some(isInt))) &&
    isLanewise(operation, module) &&
    !isDecorated(module, instruction.id)
  );
}

/** Gives an integer operation operands or a result of the other sign, with casts around it. The bits stay the same. */
export const mismatchSignedness = defineRewrite({
  kind: 'mismatch_signedness',
  summary: 'Gives an integer operation operands or a result of the other sign.',
  weight: 3,
  opcodes: OPCODES,
  forms: {
    casts: {
      suits,
      write(draft, operation) {
        const { inputs, result } = operation;
        const integers = [...inputs, result].filter(isInt);
        // A set of the integers that is not empty.
        const chosen = 1 + draft.parameters.below(2 ** integers.length - 1);
        const shapeFor = (value: Value): Shape =>
          isInt(value) && (chosen >> integers.indexOf(value)) & 1 ? withSign(value, !value.signed) : value;
        const operands = inputs.map((input) => draft.cast(input, shapeFor(input)));
        return draft.cast(repeat(draft, operation, shapeFor(result), operands), result);
      },
    },
  },
});
