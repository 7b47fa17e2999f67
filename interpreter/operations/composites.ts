// Instructions that only move cells.

import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import { termsOfChoice } from '../floats/terms.ts';
import { undefinedBehaviour } from '../machine/halt.ts';
import { copyCells, doubtOfCells, fillCells, type Lane, type Operation } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import { OPEN, SIGN_OF_ZERO, UNDEFINED } from '../machine/scalars.ts';
import type { Compiler, OperationTable } from './table.ts';

const NOWHERE = -1;

export function moving(from: number, to: number, cells: number): Operation {
  if (cells !== 1) return (lane) => copyCells(lane, from, to, cells);
  return ({ values, doubts, terms }) => {
    values[to] = values[from];
    doubts[to] = doubts[from];
    if (terms) terms[to] = terms[from];
  };
}

/** The result takes these cells, in order. */
function gathering(to: number, sources: readonly number[]): Operation {
  return ({ values, doubts, terms }) => {
    for (let cell = 0; cell < sources.length; cell++) {
      const from = sources[cell];
      values[to + cell] = from === NOWHERE ? 0 : values[from];
      doubts[to + cell] = from === NOWHERE ? UNDEFINED : doubts[from];
      if (terms) terms[to + cell] = from === NOWHERE ? undefined : terms[from];
    }
  };
}

function cellsOf(program: Program, values: readonly Id[]): number[] {
  const cells: number[] = [];
  for (const value of values) {
    const slot = program.slot(value);
    for (let at = slot, end = slot + program.layoutOf(value).cells; at < end; at++) cells.push(at);
  }
  return cells;
}

function offsetOfPart(program: Program, composite: Id, operands: readonly number[], firstIndex: number): number {
  let layout = program.layoutOf(composite);
  let offset = 0;
  for (let at = firstIndex; at < operands.length; at++) {
    if (operands[at] >= layout.length) undefinedBehaviour('a constant index out of bounds');
    offset += layout.offsetAt(operands[at]);
    layout = layout.partAt(operands[at]);
  }
  return offset;
}

const copy: Compiler = (program, { id, operands }) =>
  moving(program.slot(operands[0]), program.slot(id), program.layoutOf(id).cells);

const construct: Compiler = (program, { id, operands }) => gathering(program.slot(id), cellsOf(program, operands));

const replicate: Compiler = (program, { id, operands }) =>
  gathering(program.slot(id), cellsOf(program, new Array(program.layoutOf(id).length).fill(operands[0])));

/** The doubt that an index into a vector gives the result. */
function doubtOfIndex({ values, doubts, environment }: Lane, index: number, length: number): number {
  if (values[index] >= 0 && values[index] < length) return doubts[index];
  if (doubts[index] === 0 && !environment.settings.allowsSpeculation)
    undefinedBehaviour('a vector index out of bounds');
  return doubts[index] || UNDEFINED;
}

const select: Compiler = (program, { id, operands }) => {
  const { cells, component, isPointer } = program.layoutOf(id);
  const [to, condition, a, b] = [id, ...operands].map((value) => program.slot(value));
  const step = program.layoutOf(operands[0]).cells > 1 ? 1 : 0;
  return ({ values, doubts, terms }) => {
    for (let cell = 0, test = condition; cell < cells; cell++, test += step) {
      const from = (values[test] ? a : b) + cell;
      values[to + cell] = values[from];
      doubts[to + cell] = doubts[from];
      if (terms && component?.isFloat)
        terms[to + cell] = termsOfChoice(values[from], values[(values[test] ? b : a) + cell], terms[from]);
      else if (terms) terms[to + cell] = terms[from];
      if (doubts[test] === 0) continue;
      // Either operand may be chosen.
      const gap = Math.abs(values[a + cell] - values[b + cell]);
      const isBounded = gap === 0 ? !isPointer : component?.isFloat && doubts[test] === OPEN && Number.isFinite(gap);
      doubts[to + cell] = isBounded ? gap + Math.max(doubts[a + cell], doubts[b + cell]) : doubts[test];
      if (gap === 0 && !Object.is(values[a + cell], values[b + cell])) doubts[to + cell] += SIGN_OF_ZERO;
      if (doubts[test] === OPEN && Number.isNaN(doubts[to + cell])) doubts[to + cell] = OPEN;
    }
  };
};

/** OpAny and OpAll: one component that is certainly `decisive` settles it. */
function quantifier(decisive: number): Compiler {
  return (program, { id, operands }) => {
    const { cells } = program.layoutOf(operands[0]);
    const [to, from] = [program.slot(id), program.slot(operands[0])];
    return (lane) => {
      const { values, doubts } = lane;
      values[to] = 1 - decisive;
      doubts[to] = doubtOfCells(lane, from, cells);
      for (let at = from; at < from + cells; at++) {
        if (values[at] !== decisive) continue;
        values[to] = decisive;
        if (doubts[at] === 0) doubts[to] = 0;
      }
    };
  };
}

export const COMPOSITE_OPERATIONS: OperationTable = {
  [Op.Undef]: (program, { id }) => {
    const [to, { cells }] = [program.slot(id), program.layoutOf(id)];
    return (lane) => fillCells(lane, to, cells, UNDEFINED);
  },
  [Op.CopyObject]: copy,
  [Op.CopyLogical]: copy,
  [Op.ExpectKHR]: copy,
  [Op.Image]: copy,
  [Op.SampledImage]: construct,
  [Op.CompositeConstruct]: construct,
  [Op.ConstantComposite]: construct,
  [Op.SpecConstantComposite]: construct,
  [Op.CompositeConstructReplicateEXT]: replicate,
  [Op.ConstantCompositeReplicateEXT]: replicate,
  [Op.SpecConstantCompositeReplicateEXT]: replicate,
  [Op.CompositeExtract]: (program, { id, operands }) => {
    const from = program.slot(operands[0]) + offsetOfPart(program, operands[0], operands, 1);
    return moving(from, program.slot(id), program.layoutOf(id).cells);
  },
  [Op.CompositeInsert]: (program, { id, operands }) => {
    const [to, part, whole] = [program.slot(id), program.slot(operands[0]), program.slot(operands[1])];
    const [wholeCells, partCells] = [program.layoutOf(id).cells, program.layoutOf(operands[0]).cells];
    const offset = offsetOfPart(program, id, operands, 2);
    return (lane) => {
      copyCells(lane, whole, to, wholeCells);
      copyCells(lane, part, to + offset, partCells);
    };
  },
  [Op.VectorShuffle]: (program, { id, operands: [a, b, ...components] }) => {
    const cells = cellsOf(program, [a, b]);
    return gathering(
      program.slot(id),
      components.map((component) => cells[component] ?? NOWHERE),
    );
  },
  [Op.Transpose]: (program, { id, operands }) => {
    const { length: columns, stride: rows } = program.layoutOf(operands[0]);
    const cells = cellsOf(program, operands);
    return gathering(
      program.slot(id),
      cells.map((_, at) => cells[(at % columns) * rows + Math.floor(at / columns)]),
    );
  },
  [Op.VectorExtractDynamic]: (program, { id, operands }) => {
    const { length } = program.layoutOf(operands[0]);
    const [to, vector, index] = [id, ...operands].map((value) => program.slot(value));
    return (lane) => {
      const doubt = doubtOfIndex(lane, index, length);
      copyCells(lane, vector + (Math.abs(lane.values[index]) % length), to, 1);
      lane.doubts[to] += doubt;
    };
  },
  [Op.VectorInsertDynamic]: (program, { id, operands }) => {
    const { length } = program.layoutOf(id);
    const [to, vector, component, index] = [id, ...operands].map((value) => program.slot(value));
    return (lane) => {
      const doubt = doubtOfIndex(lane, index, length);
      for (let cell = 0; cell < length; cell++) {
        copyCells(lane, cell === lane.values[index] ? component : vector + cell, to + cell, 1);
        lane.doubts[to + cell] += doubt;
      }
    };
  },
  [Op.Select]: select,
  [Op.Any]: quantifier(1),
  [Op.All]: quantifier(0),
};
