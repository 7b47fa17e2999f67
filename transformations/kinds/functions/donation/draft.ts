// The instructions of a function that is not in the module yet, and their form in a message.

import type {
  Instruction as InstructionMessage,
  TransformationAddFunction,
} from '../../../../proto/messages.generated.ts';
import { Op } from '../../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../../spirv/instruction.ts';
import type { Module } from '../../../../spirv/module.ts';
import { idSlotsOf } from '../../../../spirv/operands.ts';
import { idOperand, literalOperand } from '../../../shared/values/message-operands.ts';

function messageOf(module: Module, { opcode, typeId, id, operands }: Instruction): InstructionMessage {
  const slots = idSlotsOf(opcode, operands, module);
  const inputOperand = operands.map((word, at) => (slots.includes(at) ? idOperand(word) : literalOperand(word)));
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
    skipsIrrelevantConstants: false,
  };
}
