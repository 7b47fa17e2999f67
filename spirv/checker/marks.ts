// Whether the debug marks that the reader took out of the module were in order.
import type { PlacedMark } from '../debug/debug-info.ts';
import { mayStandBefore } from '../debug/write-marks.ts';
import { Op } from '../enums.generated.ts';
import type { Module } from '../module.ts';
import { isMerge } from '../opcodes.ts';
import { checkOperandGrammar } from './ids.ts';
import type { Complaint } from './rule.ts';

/** Only for a module as it was read: after an edit the writer places and numbers the marks. */
export function checkMarks(module: Module): Complaint {
  const { debugInfo } = module;
  if (!debugInfo || module.isEdited) return undefined;
  // The module's own bound has grown by the ids of lines.
  const bound = debugInfo.wordsAsRead[3];
  let highest = 0;
  module.forEachInstruction(({ id }) => {
    highest = Math.max(highest, id);
  });
  for (const placed of debugInfo.marksAsRead) {
    highest = Math.max(highest, placed.mark.id);
    const complaint = checkMark(module, placed);
    if (complaint) return `%${placed.mark.id} = OpExtInst: ${complaint}`;
  }
  return highest < bound ? undefined : `%${highest} is not below the module's bound of ${bound}`;
}

function checkMark(module: Module, { mark, before }: PlacedMark): Complaint {
  const { typeId, operands, idSlots } = mark;
  if (!before || !mayStandBefore(module, mark, before) || (before.previous && isMerge(before.previous.opcode)))
    return 'a debug line or scope cannot stand there';
  if (module.opcodeOf(typeId) !== Op.TypeVoid) return 'its type must be void';
  const missing = idSlots.find((slot) => !module.definition(operands[slot]));
  if (missing !== undefined && !module.hasUnknownOpcodes) return `%${operands[missing]} is never defined`;
  return checkOperandGrammar(module, mark);
}
