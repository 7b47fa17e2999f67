// Where an entry point keeps NaN, infinity and the sign of zero, most instructions may still lose them.
import { Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Operation } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import { OPEN, SIGN_OF_ZERO } from '../machine/scalars.ts';
import { COMPOSITE_OPERATIONS } from './composites.ts';

/** Those that move bits, and those whose arithmetic says for itself what it keeps. */
const KEEPERS: ReadonlySet<Op> = new Set([
  Op.Load,
  Op.AtomicLoad,
  Op.AtomicExchange,
  Op.Bitcast,
  Op.FNegate,
  Op.FConvert,
  Op.FAdd,
  Op.FSub,
  Op.FMul,
  Op.VectorTimesScalar,
  Op.MatrixTimesScalar,
]);

/** The operation, with the doubt that such results then have. */
export function losingSpecials(
  program: Program,
  { opcode, id, typeId, operands }: Instruction,
  operation: Operation,
): Operation {
  if (!program.floatControls.tracksSpecials || typeId === 0) return operation;
  const { component, cells } = program.layoutOf(id);
  if (!component?.isFloat) return operation;
  const readsInput = opcode === Op.Load && program.storageOf(operands[0]) === StorageClass.Input;
  const keeps = (KEEPERS.has(opcode) || opcode in COMPOSITE_OPERATIONS) && !readsInput;
  if (keeps && program.floatControls.ofInstruction(id, component.width).keepsSpecials) return operation;
  const to = program.slot(id);
  return (lane) => {
    operation(lane);
    const { values, doubts } = lane;
    for (let cell = to; cell < to + cells; cell++) {
      if (!Number.isFinite(values[cell])) doubts[cell] += OPEN;
      else if (values[cell] === 0 && doubts[cell] === 0) doubts[cell] = SIGN_OF_ZERO;
    }
  };
}
