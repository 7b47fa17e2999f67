import { value } from '../../../spirv/build.ts';
import { Capability, ExecutionModel, GroupOperation, Op, Scope } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { componentOpcodeOf, isPlainData, isSigned, widthOf } from '../../../spirv/types.ts';
import { canMakeSynonymOf } from '../../compat/synonym-rules.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { promiseHazard } from '../../shared/calls/function-control.ts';
import { isAllOfStage } from '../../shared/calls/stages.ts';
import { fixedWordOf } from '../../shared/values/constant-values.ts';
import { checkPlacement } from '../../shared/values/placement.ts';
import { drawSynonymSite, useSynonym } from '../../shared/values/use-synonyms.ts';

const SHUFFLES: readonly Op[] = [
  Op.GroupNonUniformShuffleXor,
  Op.GroupNonUniformShuffleUp,
  Op.GroupNonUniformShuffleDown,
];
// biome-ignore format: a table
const INTEGER_REDUCTIONS: readonly Op[] = [
  Op.GroupNonUniformIAdd, Op.GroupNonUniformIMul, Op.GroupNonUniformSMin, Op.GroupNonUniformSMax, Op.GroupNonUniformUMin,
  Op.GroupNonUniformUMax, Op.GroupNonUniformBitwiseAnd, Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformBitwiseXor,
];
const LOGICAL_REDUCTIONS: readonly Op[] = [
  Op.GroupNonUniformLogicalAnd,
  Op.GroupNonUniformLogicalOr,
  Op.GroupNonUniformLogicalXor,
];
const FOR_BOOLEANS = [...SHUFFLES, ...LOGICAL_REDUCTIONS];
const FOR_UNSIGNED = [...SHUFFLES, ...INTEGER_REDUCTIONS];
const FOR_SIGNED = FOR_UNSIGNED.filter(
  (opcode) => opcode !== Op.GroupNonUniformUMin && opcode !== Op.GroupNonUniformUMax,
);

/**
 * Makes a synonym by a subgroup operation that involves no other invocation: a shuffle by 0, or a reduction over
 * clusters of one. It holds whichever invocations are active, and for any subgroup size. Only compute shaders
 * qualify, as helper invocations may sit subgroup operations out and other stages need not support them.
 */
export const addSubgroupSynonym = defineTransformation({
  kind: 'add_subgroup_synonym',
  summary: 'Makes a synonym by a shuffle by 0 or a reduction over clusters of one.',
  weight: 2,
  freshIds: freshIdOf,

  check(context, { freshId, insertBefore, valueId, opcode, scopeId, constantId }) {
    const { module, facts } = context;
    if (module.minorVersion < 3) return refuse('needs-spirv-1.3');
    if (!isAllOfStage(module, ExecutionModel.GLCompute)) return refuse('not-a-compute-shader');
    const placement = checkPlacement(module, insertBefore, freshId, [valueId]);
    if (placement.refusal !== undefined) return placement;
    const anchor = placement.plan;
    if (facts.isDead(anchor.block) || !canMakeSynonymOf(context, valueId)) return refuse('cannot-have-synonyms');
    const type = module.typeOf(valueId);
    if (!opcodesFor(module, type).includes(opcode)) return refuse('wrong-type');
    const isShuffle = SHUFFLES.includes(opcode);
    const isNeutral =
      fixedWordOf(context, constantId) === (isShuffle ? 0 : 1) && !isSigned(module, module.typeOf(constantId));
    if (!isNeutral || fixedWordOf(context, scopeId) !== Scope.Subgroup) return refuse('wrong-constant');
    const operands = [scopeId, ...(isShuffle ? [] : [GroupOperation.ClusteredReduce]), valueId, constantId];
    return accept(
      { anchor, instruction: value(opcode, type, freshId, ...operands) },
      promiseHazard(anchor.block.fn, true),
    );
  },

  apply({ edit, facts }, { anchor, instruction }, { freshId, valueId, opcode }) {
    edit.requireCapability(Capability.GroupNonUniform);
    edit.requireCapability(capabilityFor(opcode));
    edit.insertBefore(anchor, instruction);
    facts.synonyms.add(datum(valueId), datum(freshId));
  },

  propose(proposer) {
    const { module, choose, supply, enable, fresh } = proposer;
    if (!isAllOfStage(module, ExecutionModel.GLCompute)) return undefined;
    if (module.minorVersion < 3) enable('raise_version');
    const site =
      module.minorVersion >= 3 && drawSynonymSite(proposer, (type) => opcodesFor(module, type).length > 0, false);
    if (!site) return undefined;
    const opcode = choose.oneOf(opcodesFor(module, site.type));
    return {
      scopeId: supply.integer(Scope.Subgroup),
      constantId: supply.integer(SHUFFLES.includes(opcode) ? 0 : 1),
      freshId: fresh(),
      insertBefore: descriptorOf(site.anchor),
      valueId: site.id,
      opcode,
    };
  },

  followUp: (proposer, { freshId }) => useSynonym(proposer, freshId),
});

/** Other widths need a device feature, and a float reduction need not keep its operand's bits. */
function opcodesFor(module: Module, type: Id): readonly Op[] {
  const sort = componentOpcodeOf(module, type);
  if (sort === Op.TypeBool) return FOR_BOOLEANS;
  if (widthOf(module, type) !== 32 || !isPlainData(module, type)) return [];
  if (sort !== Op.TypeInt) return SHUFFLES;
  return isSigned(module, type) ? FOR_SIGNED : FOR_UNSIGNED;
}

function capabilityFor(opcode: Op): Capability {
  if (opcode === Op.GroupNonUniformShuffleXor) return Capability.GroupNonUniformShuffle;
  return SHUFFLES.includes(opcode) ? Capability.GroupNonUniformShuffleRelative : Capability.GroupNonUniformClustered;
}
