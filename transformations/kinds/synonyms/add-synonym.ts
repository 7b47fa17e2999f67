import { SynonymType } from '../../../proto/messages.generated.ts';
import { value } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import { floatWords } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import {
  componentCountOf,
  componentOpcodeOf,
  componentTypeOf,
  holdsStorageOnlyType,
  isPlainData,
  isPointerType,
  storageClassOf,
  widthOf,
} from '../../../spirv/types.ts';
import { canMakeSynonymOf } from '../../compat/synonym-rules.ts';
import { findCompositeConstant, findScalarConstant, findZeroConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { isOrdinaryClass } from '../../shared/pointers/pointers.ts';
import { acceptInsertion, checkPlacement } from '../../shared/values/placement.ts';
import { toleratesArithmetic } from '../../shared/values/strict-floats.ts';
import { drawSynonymSite, needsDecorated, useSynonym } from '../../shared/values/use-synonyms.ts';

interface Identity {
  readonly synonymType: SynonymType;
  readonly sort: Op;
  readonly opcode: Op;
  readonly neutral: number;
}

const IDENTITIES: readonly Identity[] = [
  { synonymType: SynonymType.ADD_ZERO, sort: Op.TypeInt, opcode: Op.IAdd, neutral: 0 },
  { synonymType: SynonymType.SUB_ZERO, sort: Op.TypeInt, opcode: Op.ISub, neutral: 0 },
  { synonymType: SynonymType.MUL_ONE, sort: Op.TypeInt, opcode: Op.IMul, neutral: 1 },
  { synonymType: SynonymType.BITWISE_OR, sort: Op.TypeInt, opcode: Op.BitwiseOr, neutral: 0 },
  { synonymType: SynonymType.BITWISE_XOR, sort: Op.TypeInt, opcode: Op.BitwiseXor, neutral: 0 },
  { synonymType: SynonymType.ADD_ZERO, sort: Op.TypeFloat, opcode: Op.FAdd, neutral: 0 },
  { synonymType: SynonymType.SUB_ZERO, sort: Op.TypeFloat, opcode: Op.FSub, neutral: 0 },
  { synonymType: SynonymType.MUL_ONE, sort: Op.TypeFloat, opcode: Op.FMul, neutral: 1 },
  { synonymType: SynonymType.LOGICAL_OR, sort: Op.TypeBool, opcode: Op.LogicalOr, neutral: 0 },
  { synonymType: SynonymType.LOGICAL_AND, sort: Op.TypeBool, opcode: Op.LogicalAnd, neutral: 1 },
];

/**
 * Makes a synonym of a value by copying it, or by an operation with that operation's neutral element. A float
 * synonym is certain only where it keeps the sign of a zero and the module does not care about subnormals and NaNs.
 */
export const addSynonym = defineTransformation({
  kind: 'add_synonym',
  summary: 'Makes a synonym by a copy or a neutral operation, such as x + 0.',
  weight: 8,
  freshIds: ({ synonymFreshId }) => [synonymFreshId],

  check(context, { resultId, synonymType, synonymFreshId, insertBefore, allowDecorated, addNegativeZero }) {
    const { module, facts } = context;
    const placement = checkPlacement(module, insertBefore, synonymFreshId, [resultId]);
    if (placement.refusal !== undefined) return placement;
    const anchor = placement.plan;
    if (facts.isDead(anchor.block)) return refuse('dead-block');
    if (isBlank(module, resultId) || !canMakeSynonymOf(context, resultId, allowDecorated))
      return refuse('cannot-have-synonyms');
    const type = module.typeOf(resultId);
    if (synonymType === SynonymType.COPY_OBJECT) {
      const instruction = value(Op.CopyObject, type, synonymFreshId, resultId);
      return accept({ anchor, instruction }, copyHazard(module, type));
    }
    const sort = componentOpcodeOf(module, type);
    const identity = IDENTITIES.find((known) => known.synonymType === synonymType && known.sort === sort);
    if (!identity) return refuse('wrong-type');
    const neutral = findNeutral(context, type, identity, addNegativeZero);
    if (neutral === 0) return refuse('constant-not-declared');
    return acceptInsertion(module, anchor, value(identity.opcode, type, synonymFreshId, resultId, neutral));
  },

  apply({ module, edit, facts }, { anchor, instruction }, { resultId, synonymFreshId, addNegativeZero }) {
    edit.insertBefore(anchor, instruction);
    if (facts.irrelevantPointees.has(resultId)) facts.markPointeeIrrelevant(synonymFreshId);
    const { opcode } = instruction;
    const isFloatOperation = opcode === Op.FAdd || opcode === Op.FSub || opcode === Op.FMul;
    const isCertain =
      !isFloatOperation || (toleratesArithmetic(module, resultId) && (opcode !== Op.FAdd || addNegativeZero === true));
    facts.synonyms.add(datum(resultId), datum(synonymFreshId), isCertain);
  },

  propose(proposer) {
    const { module, choose, supply, portable, fresh } = proposer;
    const wantsPointer = choose.chance(0.1);
    const site = drawSynonymSite(
      proposer,
      (type, id) =>
        (isPlainData(module, type) || (wantsPointer && isPointerType(module, type))) && !isBlank(module, id),
    );
    if (!site) return undefined;
    const sort = componentOpcodeOf(module, site.type);
    const width = widthOf(module, site.type);
    const identity =
      choose.chance(0.85) && (sort !== Op.TypeFloat || toleratesArithmetic(module, site.id))
        ? choose.find(
            IDENTITIES,
            (known) =>
              known.sort === sort &&
              !(known.opcode === Op.FAdd && portable) &&
              (known.neutral === 0 || width === 32 || sort === Op.TypeBool),
          )
        : undefined;
    const addNegativeZero = identity?.opcode === Op.FAdd;
    if (identity) supply.constant(site.type, addNegativeZero ? -0 : identity.neutral);
    return {
      resultId: site.id,
      synonymType: identity?.synonymType ?? SynonymType.COPY_OBJECT,
      synonymFreshId: fresh(),
      insertBefore: descriptorOf(site.anchor),
      allowDecorated: needsDecorated(proposer, site.id),
      addNegativeZero,
    };
  },

  followUp: (proposer, { synonymFreshId }) => useSynonym(proposer, synonymFreshId),
});

function copyHazard(module: Module, type: Id): string | undefined {
  const storageClass = storageClassOf(module, type);
  const isSpecial =
    storageClass !== undefined && storageClass !== StorageClass.PhysicalStorageBuffer && !isOrdinaryClass(storageClass);
  if (isSpecial) return 'special-memory';
  const isData = isPlainData(module, type) || isPointerType(module, type) || holdsStorageOnlyType(module, type);
  return isData ? undefined : 'not-plain-data';
}

function isBlank(module: Module, id: Id): boolean {
  return module.opcodeOf(id) === Op.Undef || module.opcodeOf(id) === Op.ConstantNull;
}

function findNeutral(context: Context, type: Id, { opcode, neutral }: Identity, addNegativeZero = false): Id {
  const { module } = context;
  const isNegativeZero = opcode === Op.FAdd && addNegativeZero;
  if (neutral === 0 && !isNegativeZero) return findZeroConstant(context, type);
  // spirv-fuzz looks for a one in a single word, and so finds none of 64 bits and no half.
  const one = opcode === Op.FMul ? floatWords(1, 32) : [1];
  const words = isNegativeZero ? floatWords(-0, widthOf(module, type)) : one;
  const scalar = findScalarConstant(context, componentTypeOf(module, type), words);
  const lanes = componentCountOf(module, type);
  return lanes > 1
    ? findCompositeConstant(
        context,
        type,
        times(lanes, () => scalar),
      )
    : scalar;
}
