import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { componentTypeOf, elementCountOf, elementTypeOf, isPlainData } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { hasOnlyRelaxedPrecision } from '../../shared/values/value-decorations.ts';
import { Expansion } from './expansion.ts';

const OPCODES = [
  Op.Transpose,
  Op.VectorTimesScalar,
  Op.MatrixTimesScalar,
  Op.VectorTimesMatrix,
  Op.MatrixTimesVector,
  Op.MatrixTimesMatrix,
  Op.OuterProduct,
  Op.Dot,
];

/**
 * Spells out a transpose, a dot product or a product with a vector or matrix as scalar extracts, products and sums.
 * The mathematics is the same, but the order of the sums, and so their rounding, need not be.
 */
export const replaceLinearAlgebraInstruction = defineTransformation({
  kind: 'replace_linear_algebra_instruction',
  summary: 'Spells out a vector or matrix product, or a transpose, in scalars.',
  weight: 2,
  inexact: true,
  freshIds: ({ freshIds }) => freshIds,

  check({ module }, { freshIds, instructionDescriptor, copyDecorations }) {
    const instruction = locate(module, instructionDescriptor);
    if (!instruction) return refuse('no-such-instruction');
    if (!isLinearAlgebra(module, instruction)) return refuse('not-linear-algebra');
    const expansion = new Expansion(module, freshIds);
    const operands = spellOut(module, expansion, instruction);
    const refusal = expansion.idRefusal();
    if (refusal !== undefined) return refuse(refusal);
    const hazard = !copyDecorations && !hasOnlyRelaxedPrecision(module, instruction.id) && 'loses-decorations';
    return accept({ instruction, expansion, operands }, hazard);
  },

  apply(context, { instruction, expansion, operands }, { copyDecorations }) {
    const { edit } = context;
    expansion.insertBefore(context, instruction);
    for (const { opcode, id } of copyDecorations ? expansion.code : []) {
      if (opcode === Op.FMul || opcode === Op.FAdd) edit.copyDecorations(instruction.id, id);
    }
    edit.rewrite(instruction, instruction.opcode === Op.Dot ? Op.FAdd : Op.CompositeConstruct, operands);
  },

  propose({ module, sites, portable, room, fresh }) {
    const instruction = sites.withOpcode(
      OPCODES,
      (at) => isLinearAlgebra(module, at) && (!portable || hasOnlyRelaxedPrecision(module, at.id)),
    );
    if (!instruction) return undefined;
    const trial = new Expansion(module);
    spellOut(module, trial, instruction);
    if (trial.idCount > room() / 4) return undefined;
    return {
      freshIds: times(trial.idCount, fresh),
      instructionDescriptor: descriptorOf(instruction),
      copyDecorations: !hasOnlyRelaxedPrecision(module, instruction.id),
    };
  },
});

function isLinearAlgebra(module: Module, { opcode, operands }: Instruction): boolean {
  return OPCODES.includes(opcode) && isPlainData(module, module.typeOf(operands[0]));
}

/** Answers the operands of what the instruction becomes. The order of everything is spirv-fuzz's. */
function spellOut(module: Module, code: Expansion, { opcode, operands: [left, right], typeId }: Instruction): Id[] {
  const [leftType, rightType] = [module.typeOf(left), module.typeOf(right)];
  const [leftColumn, rightColumn, column] = [leftType, rightType, typeId].map((type) => elementTypeOf(module, type, 0));
  const float = componentTypeOf(module, leftColumn);
  const each = (type: Id, make: (at: number) => Id): Id[] => times(elementCountOf(module, type), make);
  const ofLeft = (at: number): Id => code.extract(leftType, left, at);
  const ofRight = (at: number): Id => code.extract(rightType, right, at);
  const product = (a: Id, b: Id): Id => code.op(Op.FMul, float, a, b);
  const sum = ([first, second, ...rest]: Id[]): Id =>
    rest.reduce((total, term) => code.op(Op.FAdd, float, term, total), code.op(Op.FAdd, float, first, second));
  const newColumn = (make: (row: number) => Id): Id => code.op(Op.CompositeConstruct, column, ...each(column, make));

  switch (opcode) {
    case Op.Transpose:
      return each(typeId, (row) => newColumn((at) => code.extract(leftColumn, ofLeft(at), row)));
    case Op.VectorTimesScalar:
      return each(typeId, (at) => product(ofLeft(at), right));
    case Op.MatrixTimesScalar:
      return each(typeId, (at) => {
        const old = ofLeft(at);
        return newColumn((row) => product(code.extract(leftColumn, old, row), right));
      });
    case Op.VectorTimesMatrix: {
      const factors = each(leftType, ofLeft);
      return each(typeId, (at) => {
        const old = ofRight(at);
        return sum(factors.map((factor, row) => product(factor, code.extract(rightColumn, old, row))));
      });
    }
    case Op.MatrixTimesVector: {
      const columns = each(leftType, ofLeft);
      const factors = each(rightType, ofRight);
      return each(typeId, (row) =>
        sum(columns.map((old, at) => product(code.extract(leftColumn, old, row), factors[at]))),
      );
    }
    case Op.MatrixTimesMatrix:
      return each(typeId, (at) => {
        const factors = ofRight(at);
        const term = (row: number, inner: number): Id =>
          product(code.extract(leftColumn, ofLeft(inner), row), code.extract(rightColumn, factors, inner));
        return newColumn((row) => sum(each(leftType, (inner) => term(row, inner))));
      });
    case Op.OuterProduct:
      return each(typeId, (at) => {
        const factor = ofRight(at);
        return newColumn((row) => product(factor, ofLeft(row)));
      });
    default: {
      const terms = each(leftType, (at) => product(ofLeft(at), ofRight(at)));
      return terms.length === 2 ? terms : [terms[terms.length - 1], sum(terms.slice(0, -1))];
    }
  }
}
