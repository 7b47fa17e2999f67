import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import { floatOfWords, integerValueOf } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import { isPlainData, isSigned, widthOf } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { locateUse, placedDefinition, useDescriptorOf } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { checkReplacement } from '../../shared/values/replaceable-uses.ts';
import { readFromUniform } from '../../shared/values/uniform-obfuscation.ts';
import { anchorOf, drawTruthValueUse } from '../../shared/values/use-synonyms.ts';

type Quantity = number | bigint;

interface Relation {
  readonly holds: (a: Quantity, b: Quantity) => boolean;
  readonly signed: Op;
  readonly unsigned: Op;
  /** Ordered and unordered. */
  readonly floats: readonly Op[];
}

const RELATIONS: readonly Relation[] = [
  {
    holds: (a, b) => a < b,
    signed: Op.SLessThan,
    unsigned: Op.ULessThan,
    floats: [Op.FOrdLessThan, Op.FUnordLessThan],
  },
  {
    holds: (a, b) => a <= b,
    signed: Op.SLessThanEqual,
    unsigned: Op.ULessThanEqual,
    floats: [Op.FOrdLessThanEqual, Op.FUnordLessThanEqual],
  },
  {
    holds: (a, b) => a > b,
    signed: Op.SGreaterThan,
    unsigned: Op.UGreaterThan,
    floats: [Op.FOrdGreaterThan, Op.FUnordGreaterThan],
  },
  {
    holds: (a, b) => a >= b,
    signed: Op.SGreaterThanEqual,
    unsigned: Op.UGreaterThanEqual,
    floats: [Op.FOrdGreaterThanEqual, Op.FUnordGreaterThanEqual],
  },
];
const SMALLEST_NORMALS = new Map([
  [16, 2 ** -14],
  [32, 2 ** -126],
  [64, 2 ** -1022],
]);

/**
 * Replaces a use of true or false by a comparison of two constants that comes out the same. The constants can then
 * be read from uniforms, which hides the outcome from the compiler.
 */
export const replaceBooleanConstantWithConstantBinary = defineTransformation({
  kind: 'replace_boolean_constant_with_constant_binary',
  summary: 'Replaces a use of true or false by a comparison of constants.',
  weight: 8,
  freshIds: ({ freshIdForBinaryOperation }) => [freshIdForBinaryOperation],

  check({ module, facts }, { idUseDescriptor, lhsId, rhsId, opcode, freshIdForBinaryOperation }) {
    if (!module.isFresh(freshIdForBinaryOperation)) return refuse('id-in-use');
    const truth = idUseDescriptor.idOfInterest;
    if (!isTruthValue(module, truth)) return refuse('not-a-boolean-constant');
    if (!comparisonsLike(module, truth, lhsId, rhsId).includes(opcode)) return refuse('comparison-differs');
    const use = locateUse(module, idUseDescriptor);
    if (!use) return refuse('no-such-use');
    const { refusal, hazard } = checkReplacement(module, use);
    if (refusal !== undefined) return refuse(refusal);
    const mayChange = [lhsId, rhsId].some((id) => facts.isIrrelevant(id) || isSubnormal(module, id));
    return accept(use, hazard ?? (mayChange && !facts.isIrrelevant(truth) && 'operand-may-change'));
  },

  apply({ module, edit }, use, { idUseDescriptor, lhsId, rhsId, opcode, freshIdForBinaryOperation: id }) {
    edit.insertBefore(
      anchorOf(module, use),
      value(opcode, module.typeOf(idUseDescriptor.idOfInterest), id, lhsId, rhsId),
    );
    edit.setOperand(use.user, use.slot, id);
  },

  propose(proposer) {
    const { module, choose, enable, fresh } = proposer;
    const use = drawTruthValueUse(proposer) ?? (enable('add_dead_block') && drawTruthValueUse(proposer));
    if (!use) return undefined;
    const [lhsId, rhsId] = drawOperands(proposer);
    const opcode = choose.pick(comparisonsLike(module, use.user.operands[use.slot], lhsId, rhsId));
    if (opcode === undefined) return undefined;
    return {
      idUseDescriptor: useDescriptorOf(use.user, use.slot),
      lhsId,
      rhsId,
      opcode,
      freshIdForBinaryOperation: fresh(),
    };
  },

  followUp(proposer, { freshIdForBinaryOperation }) {
    const user = placedDefinition(proposer.module, freshIdForBinaryOperation);
    for (const slot of [0, 1]) if (user && proposer.choose.chance(0.8)) readFromUniform(proposer, { user, slot });
  },
});

function isTruthValue(module: Module, id: Id): boolean {
  return module.opcodeOf(id) === Op.ConstantTrue || module.opcodeOf(id) === Op.ConstantFalse;
}

function quantityOf(module: Module, id: Id): Quantity | undefined {
  const constant = module.definition(id);
  if (constant?.opcode !== Op.Constant || !isPlainData(module, constant.typeId)) return undefined;
  if (module.opcodeOf(constant.typeId) === Op.TypeInt) return integerValueOf(module, id);
  const number = floatOfWords(constant.operands, widthOf(module, constant.typeId));
  return Number.isFinite(number) ? number : undefined;
}

function isSubnormal(module: Module, id: Id): boolean {
  const number = quantityOf(module, id);
  const smallest = SMALLEST_NORMALS.get(widthOf(module, module.typeOf(id))) ?? 0;
  return typeof number === 'number' && number !== 0 && Math.abs(number) < smallest;
}

/** The comparisons of two constants that give the truth value. */
function comparisonsLike(module: Module, truth: Id, lhs: Id, rhs: Id): Op[] {
  const type = module.typeOf(lhs);
  const [a, b] = [quantityOf(module, lhs), quantityOf(module, rhs)];
  if (a === undefined || b === undefined || type !== module.typeOf(rhs)) return [];
  const wanted = module.opcodeOf(truth) === Op.ConstantTrue;
  return flatMapped(RELATIONS, ({ holds, signed, unsigned, floats }) => {
    if (holds(a, b) !== wanted) return [];
    return typeof a === 'number' ? floats : [isSigned(module, type) ? signed : unsigned];
  });
}

/** Two constants of one type, with the values of uniforms where some are known. */
function drawOperands({ module, facts, choose, supply }: Proposer): Id[] {
  const first = choose.pick(facts.uniforms.all);
  const second = first && choose.find(facts.uniforms.all, ({ type }) => type === first.type);
  if (first && second) return [first, second].map(({ type, words }) => supply.scalar(type, words));
  const type = choose.chance(0.3) ? supply.floatType() : supply.intType(32, module.isShader && choose.chance());
  return [0, 1].map(() => supply.constant(type, choose.between(-1, 2)));
}
