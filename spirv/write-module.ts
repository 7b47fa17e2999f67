import { HEADER_WORDS, MAGIC } from './binary.ts';
import { MarkWriter } from './debug/write-marks.ts';
import { Op } from './enums.generated.ts';
import { Instruction } from './instruction.ts';
import { type Module, sameWords } from './module.ts';
import { isDirectDecoration, isMerge, isTerminator, isTiedToPrevious } from './opcodes.ts';

const NO_LINE = new Instruction(Op.NoLine, 0, 0);
let buffer = new Uint32Array(1 << 14);
let length = 0;

/**
 * The module's words. One that was never edited comes back exactly as it was read. An edited one is
 * written as spirv-fuzz writes it: without repeated decorations, and with only the lines that say something.
 */
export function writeModule(module: Module): Uint32Array {
  if (module.debugInfo && !module.isEdited) return module.debugInfo.wordsAsRead.slice();
  buffer.set([MAGIC, module.version, module.generator, module.bound, module.schema]);
  length = HEADER_WORDS;
  if (module.debugInfo) emitWithMarks(module);
  else module.forEachInstruction(module.isEdited ? tidyWriter(module) : emitAsRead);
  for (const line of module.trailingLines) emit(line);
  return buffer.slice(0, length);
}

function emitWithMarks(module: Module): void {
  const { bound } = new MarkWriter(module, (instruction) => {
    if (instruction.list !== module.annotations || !repeatsEarlierDecoration(module, instruction)) emit(instruction);
  }).writeAll();
  buffer[3] = bound;
}

function emitAsRead(instruction: Instruction): void {
  if (instruction.lines && !instruction.inheritsLines) for (const line of instruction.lines) emit(line);
  emit(instruction);
}

function tidyWriter(module: Module): (instruction: Instruction) => void {
  let inForce: Instruction | undefined;
  return (instruction) => {
    const { opcode, lines } = instruction;
    if (instruction.list === module.annotations && repeatsEarlierDecoration(module, instruction)) return;
    const isTied = (lines !== undefined || inForce !== undefined) && isTiedToPrevious(instruction);
    if (lines && !isTied) {
      for (const line of lines) {
        if (inForce && sameWords(inForce.operands, line.operands)) continue;
        emit(line);
        inForce = line.opcode === Op.Line ? line : undefined;
      }
    } else if (inForce && !isTied) {
      emit(NO_LINE);
      inForce = undefined;
    }
    emit(instruction);
    if (inForce && (isMerge(opcode) || isTerminator(opcode))) inForce = undefined;
  };
}

function repeatsEarlierDecoration(module: Module, decoration: Instruction): boolean {
  if (!isDirectDecoration(decoration.opcode)) return false;
  for (const other of module.index.annotationsOf(decoration.operands[0])) {
    if (other === decoration || other.opcode !== decoration.opcode) continue;
    if (sameWords(other.operands, decoration.operands) && module.annotations.precedes(other, decoration)) return true;
  }
  return false;
}

function emit({ opcode, typeId, id, operands }: Instruction): void {
  if (length + operands.length + 3 > buffer.length) {
    const larger = new Uint32Array(2 * (length + operands.length + 3));
    larger.set(buffer);
    buffer = larger;
  }
  const out = buffer;
  let at = length + 1;
  if (typeId !== 0) out[at++] = typeId;
  if (id !== 0) out[at++] = id;
  for (let index = 0; index < operands.length; index++) out[at++] = operands[index];
  out[length] = ((at - length) << 16) | opcode;
  length = at;
}
