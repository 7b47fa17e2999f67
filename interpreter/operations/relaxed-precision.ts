// RelaxedPrecision lets an implementation use 16 bits for an instruction's operands and result, or for a variable.
import { hasDecoration } from '../../spirv/decorations.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { isAccessChain } from '../../spirv/opcodes.ts';
import { containsType, pointeeOf } from '../../spirv/types.ts';
import type { Operation } from '../machine/lane.ts';
import type { Layout } from '../machine/layouts.ts';
import type { Program } from '../machine/program.ts';
import { OPEN, type Scalar, signedOfCell, smallestNormal } from '../machine/scalars.ts';
import { isShort, unitOf } from './rounding.ts';

function relaxedDoubt(value: number, { isFloat, isSigned }: Scalar, isComputed: boolean): number {
  if (!isFloat) return (isSigned ? Math.abs(signedOfCell(value, 32)) : value) < 2 ** 15 ? 0 : OPEN;
  const magnitude = Math.abs(value);
  if (!(magnitude < 2 ** 14)) return OPEN;
  if (!isComputed && isShort(value, 16) && (value === 0 || magnitude >= smallestNormal(16))) return 0;
  return unitOf(16) * magnitude + smallestNormal(16);
}

/** The 32-bit numbers in a value, each with its cell. */
function numbersOf(layout: Layout, slot: number): [number, Scalar][] {
  if (layout.length > 0) {
    const parts = Array.from({ length: layout.cells === 0 ? 0 : layout.length }, (_, at) => at);
    return parts.flatMap((at) => numbersOf(layout.partAt(at), slot + layout.offsetAt(at)));
  }
  return layout.opcode !== Op.TypeBool && layout.component?.width === 32 ? [[slot, layout.component]] : [];
}

function isRelaxedMemory({ module }: Program, pointer: Id): boolean {
  let root = module.definition(pointer);
  while (root && (isAccessChain(root.opcode) || root.opcode === Op.CopyObject))
    root = module.definition(root.operands[0]);
  const isRelaxed = ({ id }: Instruction): boolean => hasDecoration(module, id, Decoration.RelaxedPrecision);
  return root !== undefined && (isRelaxed(root) || containsType(module, pointeeOf(module, root.typeId), isRelaxed));
}

/** Vulkan grants relaxed sines and the like an absolute error of 2^-7. */
const FUNCTION_ERROR = 2 ** -7;

/** The operation with the doubt that relaxed precision adds, where it applies. */
export function relaxing(program: Program, at: Instruction, operation: Operation): Operation {
  const { module } = program;
  const { opcode, id, operands } = at;
  const isAccess = opcode === Op.Load || opcode === Op.Store;
  const isRelaxed = id !== 0 && hasDecoration(module, id, Decoration.RelaxedPrecision);
  const isComparison = opcode >= Op.IEqual && opcode <= Op.FUnordGreaterThanEqual;
  const values = at.idSlots
    .map((slot) => operands[slot])
    .filter((value) => module.typeOf(value) !== 0 && module.opcodeOf(value) !== Op.Function);
  const comparesRelaxed =
    isComparison && values.some((value) => hasDecoration(module, value, Decoration.RelaxedPrecision));
  if (!isRelaxed && !comparesRelaxed && !(isAccess && isRelaxedMemory(program, operands[0]))) return operation;

  const numbersIn = (value: Id) => numbersOf(program.layoutOf(value), program.slot(value));
  const [taken, given] = [values.flatMap(numbersIn), id === 0 ? [] : numbersIn(id)];
  const isFunction = opcode === Op.ExtInst;
  const rounds = isFunction || (opcode >= Op.FAdd && opcode <= Op.Dot);
  return (lane) => {
    const { values: cells, doubts } = lane;
    const before = taken.map(([cell]) => doubts[cell]);
    for (const [cell, scalar] of taken) doubts[cell] = Math.max(doubts[cell], relaxedDoubt(cells[cell], scalar, false));
    operation(lane);
    for (const [index, [cell]] of [...taken.entries()].reverse()) doubts[cell] = before[index];
    for (const [cell, scalar] of given) {
      const isComputed = rounds && doubts[cell] > 0;
      const doubt = relaxedDoubt(cells[cell], scalar, isComputed);
      doubts[cell] = rounds ? doubts[cell] + doubt : Math.max(doubts[cell], doubt);
      if (isFunction && isComputed && Number.isFinite(doubt))
        doubts[cell] += FUNCTION_ERROR * (1 + Math.abs(cells[cell]));
    }
  };
}
