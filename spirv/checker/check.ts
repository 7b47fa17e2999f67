// The structural checker. It knows fewer rules than spirv-val, and none that spirv-val lacks: it leaves out
// capabilities, stages, decorations and the rules of client APIs, and lets pass what the grammar does not know.

import { isKnownOpcode } from '../binary.ts';
import type { Block } from '../block.ts';
import { Op } from '../enums.generated.ts';
import type { ValidationOptions } from '../environment.ts';
import type { SpirvFunction } from '../function.ts';
import { opcodeName } from '../grammar.ts';
import { Instruction } from '../instruction.ts';
import type { Module } from '../module.ts';
import { idSlotsOf } from '../operands.ts';
import { checkControlFlow } from './control-flow.ts';
import { checkIds, checkOperandGrammar, usesUndefinedId } from './ids.ts';
import { checkFunctionLayout, checkModuleLayout } from './layout.ts';
import { checkMarks } from './marks.ts';
import type { Complaint } from './rule.ts';
import { checkTypes } from './type-rules.ts';

/** The first fault in a module, or undefined. */
export function checkModule(module: Module, validation: ValidationOptions = {}): Complaint {
  let complaint = checkModuleLayout(module, validation);
  for (const section of module.sections) complaint ??= checkList(module, section.first, validation);
  for (const fn of module.functions) complaint ??= checkFunction(fn, validation);
  return complaint ?? checkMarks(module);
}

/** The first fault in a function of an otherwise valid module. The cost follows the function's size alone. */
export function checkFunction(fn: SpirvFunction, validation: ValidationOptions = {}): Complaint {
  const { module } = fn;
  const complaint =
    checkFunctionLayout(fn) ??
    checkList(module, fn.header.first, validation) ??
    checkBlocks(fn.blocks, validation) ??
    checkList(module, fn.footer.first, validation) ??
    checkControlFlow(fn);
  return complaint && `in function %${fn.id}, ${complaint}`;
}

/** The first fault in the instructions of some blocks. */
export function checkBlocks(blocks: readonly Block[], validation: ValidationOptions): Complaint {
  let complaint: Complaint;
  for (const { label, first, fn } of blocks) {
    complaint ??= checkInstruction(fn.module, label, validation) ?? checkList(fn.module, first, validation);
  }
  return complaint;
}

/** The fault that an OpSpecConstantOp would have as the module's last global. It is not in the module yet. */
export function checkSpecConstantOp(
  module: Module,
  { typeId, id, operands }: Instruction,
  validation: ValidationOptions = {},
): Complaint {
  const candidate = new Instruction(Op.SpecConstantOp, typeId, id, operands);
  candidate.idSlots = idSlotsOf(Op.SpecConstantOp, operands, module);
  return checkInstruction(module, candidate, validation);
}

function checkList(module: Module, first: Instruction | undefined, validation: ValidationOptions): Complaint {
  for (let at = first; at; at = at.next) {
    const complaint = checkInstruction(module, at, validation);
    if (complaint) return complaint;
  }
  return undefined;
}

function checkInstruction(module: Module, instruction: Instruction, validation: ValidationOptions): Complaint {
  const { opcode, id, block, lines } = instruction;
  if (!isKnownOpcode(opcode)) return undefined;
  if (lines && !instruction.inheritsLines) {
    for (const line of lines) {
      if (line.typeId !== 0) continue;
      const complaint = checkOperandGrammar(module, line) ?? checkTypes(module, line, validation);
      if (complaint) return `${opcodeName(line.opcode)}: ${complaint}`;
    }
  }
  let complaint = checkOperandGrammar(module, instruction);
  // An instruction that we do not know may be what defines the id.
  if (!module.hasUnknownOpcodes || !usesUndefinedId(module, instruction)) {
    complaint ??= checkIds(module, instruction) ?? checkTypes(module, instruction, validation);
  }
  if (!complaint) return undefined;
  const checked = id ? `%${id} = ${opcodeName(opcode)}` : opcodeName(opcode);
  return `${checked}${block && !id ? ` of block %${block.id}` : ''}: ${complaint}`;
}
