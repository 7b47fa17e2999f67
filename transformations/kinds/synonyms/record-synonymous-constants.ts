import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { type Module, sameWords } from '../../../spirv/module.ts';
import { isPlainData, isSigned, widthOf } from '../../../spirv/types.ts';
import { isBuiltInConstant } from '../../engine/constants.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { everyLeaf, isCompositeConstant } from '../../shared/values/constant-leaves.ts';
import { areEqualUpToSign } from '../../shared/values/replaceable-uses.ts';
import { drawSynonymSite, useSynonym } from '../../shared/values/use-synonyms.ts';

/** Records that two constants with the same bits are synonyms: a zero and a null, say. The module does not change. */
export const recordSynonymousConstants = defineTransformation({
  kind: 'record_synonymous_constants',
  summary: 'Records that two constants with the same bits are synonyms.',
  weight: 3,
  freshIds: () => [],

  check({ module, facts }, { constant1Id, constant2Id }) {
    if (constant1Id === constant2Id) return refuse('same-id');
    if (facts.isIrrelevant(constant1Id) || facts.isIrrelevant(constant2Id)) return refuse('irrelevant-constant');
    if (!isKnownConstant(module, constant1Id) || !isKnownConstant(module, constant2Id)) return refuse('not-a-constant');
    return haveSameBits(module, constant1Id, constant2Id) ? accept(undefined) : refuse('constants-differ');
  },

  apply({ module, edit, facts }, _, { constant1Id, constant2Id }) {
    edit.markEdited();
    const isCertain = !isBuiltInConstant(module, constant1Id) && !isBuiltInConstant(module, constant2Id);
    facts.synonyms.add(datum(constant1Id), datum(constant2Id), isCertain);
  },

  propose(proposer) {
    const { module } = proposer;
    const site = drawSynonymSite(
      proposer,
      (type, id) => isKnownConstant(module, id) && isPlainData(module, type),
      false,
    );
    const twin = site ? supplyTwin(proposer, module.definition(site.id) as Instruction) : 0;
    return site && twin ? { constant1Id: site.id, constant2Id: twin } : undefined;
  },

  followUp: (proposer, { constant2Id }) => useSynonym(proposer, constant2Id),
});

function isKnownConstant(module: Module, id: Id): boolean {
  return everyLeaf(
    module,
    id,
    ({ opcode }) => (opcode >= Op.ConstantTrue && opcode <= Op.Constant) || opcode === Op.ConstantNull,
  );
}

function isZero(module: Module, id: Id): boolean {
  return everyLeaf(module, id, ({ opcode, operands }) => opcode !== Op.ConstantTrue && !operands.some(Boolean));
}

function haveSameBits(module: Module, a: Id, b: Id): boolean {
  if (a === b) return true;
  const [first, second] = [module.definition(a), module.definition(b)] as Instruction[];
  if (!areEqualUpToSign(module, first.typeId, second.typeId)) return false;
  if (first.opcode === Op.ConstantNull || second.opcode === Op.ConstantNull)
    return isZero(module, a) && isZero(module, b);
  if (isCompositeConstant(first.opcode))
    return first.operands.every((part, at) => haveSameBits(module, part, second.operands[at]));
  return first.opcode === second.opcode && sameWords(first.operands, second.operands);
}

/** Another constant with the same bits: a null for a zero and back, one of the other sign, or a plain repeat. */
function supplyTwin({ module, supply, choose, declare }: Proposer, { id, opcode, typeId, operands }: Instruction): Id {
  if (opcode === Op.ConstantNull) return supply.zero(typeId);
  if (isZero(module, id) && choose.chance(0.8)) return supply.null(typeId);
  if (module.opcodeOf(typeId) === Op.TypeInt && module.isShader && choose.chance(0.8)) {
    const width = widthOf(module, typeId);
    if (width >= 32) return supply.scalar(supply.intType(width, !isSigned(module, typeId)), operands);
  }
  if (opcode === Op.Constant) return declare('add_constant_scalar', { typeId, word: operands, isIrrelevant: false });
  if (!isCompositeConstant(opcode))
    return declare('add_constant_boolean', { isTrue: opcode === Op.ConstantTrue, isIrrelevant: false });
  const constituentId = operands.map((part) => (isZero(module, part) ? supply.null(module.typeOf(part)) : part));
  return declare('add_constant_composite', { typeId, constituentId, isIrrelevant: false });
}
