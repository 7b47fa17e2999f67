import { Op } from '../../../spirv/enums.generated.ts';
import { type Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import {
  componentCountOf,
  componentOpcodeOf,
  findFloatType,
  findIntType,
  findVectorType,
  isPlainData,
  widthOf,
} from '../../../spirv/types.ts';
import { defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { isSurelyDefined } from '../../shared/values/defined-values.ts';
import { acceptInsertion, checkPlacement } from '../../shared/values/placement.ts';
import { areEqualUpToSign } from '../../shared/values/replaceable-uses.ts';
import { drawSynonymSite, type UseSite, useSynonym } from '../../shared/values/use-synonyms.ts';

const SCALARS = [Op.TypeInt, Op.TypeFloat, Op.TypeBool];

/**
 * Adds a sum, difference, negation, bit cast or conversion of available values, and records it as an equation.
 * Equations that undo one another give synonyms, such as `(a + b) - b` for `a`. Nothing uses the result yet.
 */
export const equationInstruction = defineTransformation({
  kind: 'equation_instruction',
  summary: 'Adds an arithmetic instruction whose equation may yield synonyms.',
  weight: 6,
  freshIds: freshIdOf,

  check({ module, facts }, { freshId, opcode, inOperandId, instructionToInsertBefore }) {
    const placement = checkPlacement(module, instructionToInsertBefore, freshId, inOperandId);
    if (placement.refusal !== undefined) return placement;
    if (inOperandId.some((id) => module.opcodeOf(id) === Op.Undef || facts.isIrrelevant(id)))
      return refuse('operand-has-no-fixed-value');
    const types = inOperandId.map((id) => module.typeOf(id));
    const type = resultTypeOf(module, opcode, types);
    if (type === 0) return refuse('no-result-type');
    if (!isPlainData(module, types[0])) return refuse('storage-only-type');
    return acceptInsertion(module, placement.plan, new Instruction(opcode, type, freshId, inOperandId));
  },

  apply({ module, edit, facts }, { anchor, instruction }, { freshId, opcode, inOperandId }) {
    edit.insertBefore(anchor, instruction);
    if (facts.isDead(anchor.block)) return;
    facts.synonyms.addEquation(freshId, opcode, inOperandId, (operand) => {
      if (opcode === Op.Bitcast) return holdsFloatBits(module, operand);
      return inOperandId.length === 1 || isSurelyDefined(module, operand);
    });
  },

  propose(proposer) {
    const { module, declare, fresh } = proposer;
    const site = drawSynonymSite(
      proposer,
      (type, id) =>
        SCALARS.includes(componentOpcodeOf(module, type)) &&
        isPlainData(module, type) &&
        module.opcodeOf(id) !== Op.Undef,
      true,
    );
    if (!site) return undefined;
    const write = (opcode: Op, ...inOperandId: Id[]): Id =>
      declare('equation_instruction', { opcode, inOperandId, instructionToInsertBefore: descriptorOf(site.anchor) });
    const [opcode, ...inOperandId] = drawRoundTrip(proposer, site, write);
    return { freshId: fresh(), opcode, inOperandId, instructionToInsertBefore: descriptorOf(site.anchor) };
  },

  followUp: (proposer, { freshId }) => useSynonym(proposer, freshId),
});

/** Other integers may be NaNs or subnormals as floats, and then need not keep their bits. */
function holdsFloatBits(module: Module, id: Id): boolean {
  const isFloat = (value: Id): boolean => componentOpcodeOf(module, module.typeOf(value)) === Op.TypeFloat;
  const definition = module.definition(id);
  return isFloat(id) || (definition?.opcode === Op.Bitcast && isFloat(definition.operands[0]));
}

function resultTypeOf(module: Module, opcode: Op, types: readonly Id[]): Id {
  if (types.length !== (opcode === Op.IAdd || opcode === Op.ISub ? 2 : 1)) return 0;
  const [type] = types;
  const sort = componentOpcodeOf(module, type);
  const width = widthOf(module, type);
  const lanes = componentCountOf(module, type);
  const withScalar = (scalar: Id): Id => (lanes > 1 ? findVectorType(module, scalar, lanes) : scalar);
  switch (opcode) {
    case Op.IAdd:
    case Op.ISub:
      return sort === Op.TypeInt && areEqualUpToSign(module, type, types[1]) ? type : 0;
    case Op.SNegate:
      return sort === Op.TypeInt ? type : 0;
    case Op.LogicalNot:
      return sort === Op.TypeBool ? type : 0;
    case Op.ConvertSToF:
    case Op.ConvertUToF:
      return sort === Op.TypeInt ? withScalar(findFloatType(module, width)) : 0;
    case Op.Bitcast:
      if (sort === Op.TypeInt) return withScalar(findFloatType(module, width));
      return sort === Op.TypeFloat
        ? withScalar(findIntType(module, width, true)) || withScalar(findIntType(module, width, false))
        : 0;
    default:
      return 0;
  }
}

/** Writes all but the last instruction of a computation that comes back to the value, and answers the last. */
function drawRoundTrip(
  { module, choose, sites, supply, facts }: Proposer,
  { id, type, anchor }: UseSite,
  write: (opcode: Op, ...operands: Id[]) => Id,
): [Op, ...Id[]] {
  const sort = componentOpcodeOf(module, type);
  const [width, lanes] = [widthOf(module, type), componentCountOf(module, type)];
  if (sort === Op.TypeBool) return [Op.LogicalNot, write(Op.LogicalNot, id)];
  if (sort === Op.TypeFloat) {
    supply.vectorType(supply.intType(width, module.isShader), lanes);
    return [Op.Bitcast, write(Op.Bitcast, id)];
  }
  if (choose.chance(0.15)) return [Op.SNegate, write(Op.SNegate, id)];
  if (choose.chance(0.05) && supply.vectorType(supply.floatType(width), lanes) !== 0)
    return [choose.oneOf([Op.ConvertSToF, Op.ConvertUToF]), id];
  const other =
    sites.valueOfType(type, anchor, (at) => !facts.isIrrelevant(at.id) && isSurelyDefined(module, at.id))?.id ??
    supply.constant(type, choose.between(-9, 9));
  return choose.oneOf<() => [Op, ...Id[]]>([
    () => [Op.ISub, write(Op.IAdd, id, other), other],
    () => [Op.ISub, write(Op.IAdd, other, id), other],
    () => [Op.IAdd, write(Op.ISub, id, other), other],
    () => [Op.IAdd, other, write(Op.ISub, id, other)],
    () => [Op.ISub, other, write(Op.ISub, other, id)],
    () => [Op.SNegate, write(Op.ISub, other, write(Op.IAdd, id, other))],
    () => [Op.SNegate, write(Op.ISub, write(Op.ISub, other, id), other)],
  ])();
}
