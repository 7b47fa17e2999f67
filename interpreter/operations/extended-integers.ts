// Integer instructions whose exact result is wider than their operands.
import { Op } from '../../spirv/enums.generated.ts';
import { doubtOfCells } from '../machine/lane.ts';
import { UNDEFINED } from '../machine/scalars.ts';
import type { Compiler, OperationTable } from './table.ts';

/** The result is a struct of the low and the high half. A borrow is the high half negated. */
function inTwoHalves(isSigned: boolean, exact: (a: bigint, b: bigint) => bigint, highSign = 1n): Compiler {
  return (program, { id, operands }) => {
    const { cells, scalar } = program.layoutOf(operands[0]);
    const { width } = scalar;
    const [to, a, b] = [id, ...operands].map((value) => program.slot(value));
    return ({ values, doubts }) => {
      for (let at = 0; at < cells; at++) {
        const whole = exact(
          program.wide.integerOf(values[a + at], width, isSigned),
          program.wide.integerOf(values[b + at], width, isSigned),
        );
        values[to + at] = program.wide.cellOf(whole, width);
        values[to + cells + at] = program.wide.cellOf(highSign * (whole >> BigInt(width)), width);
        doubts[to + at] = doubts[to + cells + at] = doubts[a + at] + doubts[b + at];
      }
    };
  };
}

function dotProduct(leftIsSigned: boolean, rightIsSigned: boolean, saturates: boolean): Compiler {
  return (program, { id, operands }) => {
    const { cells, scalar } = program.layoutOf(operands[0]);
    const { width } = program.layoutOf(id).scalar;
    const [to, a, b, addend] = [id, ...operands.slice(0, saturates ? 3 : 2)].map((value) => program.slot(value));
    const highest = (1n << BigInt(leftIsSigned ? width - 1 : width)) - 1n;
    const lowest = leftIsSigned ? ~highest : 0n;
    // A scalar operand packs four bytes.
    const component = (values: Float64Array, slot: number, at: number, isSigned: boolean): bigint =>
      cells === 1
        ? program.wide.integerOf((values[slot] >>> (8 * at)) & 255, 8, isSigned)
        : program.wide.integerOf(values[slot + at], scalar.width, isSigned);
    return (lane) => {
      const { values, doubts } = lane;
      let sum = 0n;
      for (let at = 0; at < (cells === 1 ? 4 : cells); at++)
        sum += component(values, a, at, leftIsSigned) * component(values, b, at, rightIsSigned);
      doubts[to] = doubtOfCells(lane, a, cells) + doubtOfCells(lane, b, cells);
      if (saturates) {
        doubts[to] += doubts[addend] + (sum > highest || sum < lowest ? UNDEFINED : 0);
        sum += program.wide.integerOf(values[addend], width, leftIsSigned);
        if (sum > highest || sum < lowest) sum = sum < 0n ? lowest : highest;
      }
      values[to] = program.wide.cellOf(sum, width);
    };
  };
}

export const EXTENDED_INTEGER_OPERATIONS: OperationTable = {
  [Op.IAddCarry]: inTwoHalves(false, (a, b) => a + b),
  [Op.ISubBorrow]: inTwoHalves(false, (a, b) => a - b, -1n),
  [Op.UMulExtended]: inTwoHalves(false, (a, b) => a * b),
  [Op.SMulExtended]: inTwoHalves(true, (a, b) => a * b),
  [Op.SDot]: dotProduct(true, true, false),
  [Op.UDot]: dotProduct(false, false, false),
  [Op.SUDot]: dotProduct(true, false, false),
  [Op.SDotAccSat]: dotProduct(true, true, true),
  [Op.UDotAccSat]: dotProduct(false, false, true),
  [Op.SUDotAccSat]: dotProduct(true, false, true),
};
