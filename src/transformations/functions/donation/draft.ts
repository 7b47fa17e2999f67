// The instructions of a function that is not in the module yet, and their form in a message.
import type {
  Instruction as InstructionMessage,
  TransformationAddFunction,
} from '../../../proto/messages.generated.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { idSlotsOf } from '../../../spirv/operands.ts';

/** SPIRV-Tools' numbers for the types of operands. Those from 1 to `LAST_ID_TYPE` are ids. */
export const ID_OPERAND = 1;
export const LAST_ID_TYPE = 5;
const LITERAL_OPERAND = 6;

function messageOf(module: Module, { opcode, typeId, id, operands }: Instruction): InstructionMessage {
  const slots = idSlotsOf(opcode, operands, module);
  const inputOperand = operands.map((word, at) => ({
    operandType: slots.includes(at) ? ID_OPERAND : LITERAL_OPERAND,
    operandData: [word],
  }));
  return { opcode, resultTypeId: typeId, resultId: id, inputOperand };
}

/** The message that adds the function as dead code. `draft` starts with OpFunction and lacks OpFunctionEnd. */
export function deadFunction(module: Module, draft: readonly Instruction[], anyResult: Id): TransformationAddFunction {
  const end = { opcode: Op.FunctionEnd, resultTypeId: 0, resultId: 0, inputOperand: [] };
  return {
    instruction: [...draft.map((instruction) => messageOf(module, instruction)), end],
    isLivesafe: false,
    loopLimiterVariableId: 0,
    loopLimitConstantId: 0,
    loopLimiterInfo: [],
    killUnreachableReturnValueId: anyResult,
    accessChainClampingInfo: [],
  };
}
