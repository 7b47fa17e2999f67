// Operands as messages spell them, each with SPIRV-Tools' number for its type.
import type { InstructionOperand } from '../../../proto/messages.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';

const ID = 1;
const LAST_ID_TYPE = 5;
const LITERAL = 6;

export function idOperand(id: Id): InstructionOperand {
  return { operandType: ID, operandData: [id] };
}

export function literalOperand(word: number): InstructionOperand {
  return { operandType: LITERAL, operandData: [word] };
}

export function isIdOperand({ operandType }: InstructionOperand): boolean {
  return operandType <= LAST_ID_TYPE;
}

export function wordsOfOperands(operands: readonly InstructionOperand[]): number[] {
  return flatMapped(operands, ({ operandData }) => operandData);
}
