import { canInsertBefore } from '../../../spirv/availability.ts';
import { value } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { sameWords } from '../../../spirv/module.ts';
import { elementCountOf, elementTypeOf, findPointerType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { locateUse } from '../../engine/descriptors.ts';
import { checkTemporary, declareVariable } from '../../shared/pointers/variables.ts';
import { constantWords, spanOf } from '../../shared/values/constant-values.ts';
import { drawRespelling } from '../../shared/values/equal-constants.ts';
import { isFreeUse } from '../../shared/values/replaceable-uses.ts';
import { amongSpares, supplyFixedConstant, supplySpecConstant } from '../../shared/values/spec-constant-trees.ts';
import { obfuscateOperands } from '../../shared/values/uniform-obfuscation.ts';
import { anchorOf } from '../../shared/values/use-synonyms.ts';
import { literalIndex, supplyIndex } from './chains.ts';

/**
 * Replaces one use of a constant by a load from a table: a new variable that
 * nothing writes, whose initialiser is checked to hold the same bits at that index.
 */
export const replaceConstantWithLookup = defineTransformation({
  kind: 'replace_constant_with_lookup',
  summary: 'Replaces a use of a constant by a load from an initialised array.',
  weight: 4,
  freshIds: ({ variableFreshId, chainFreshId, loadFreshId }) => [variableFreshId, chainFreshId, loadFreshId],

  check(context, { use: descriptor, tableId, indexId, storageClass, variableFreshId, chainFreshId, loadFreshId }) {
    const { module, facts } = context;
    if (!module.areFresh([variableFreshId, chainFreshId, loadFreshId])) return refuse('id-in-use');
    const use = locateUse(module, descriptor);
    const anchor = use && isFreeUse(module, use) && anchorOf(module, use);
    if (!use || !anchor || !canInsertBefore(anchor)) return refuse('use-cannot-change');
    const [type, tableType] = [module.typeOf(descriptor.idOfInterest), module.typeOf(tableId)];
    const index = literalIndex(module, indexId) ?? Number.POSITIVE_INFINITY;
    const isInArray = module.opcodeOf(tableType) === Op.TypeArray && index < elementCountOf(module, tableType);
    if (!isInArray || elementTypeOf(module, tableType, index) !== type) return refuse('wrong-place');
    const [wanted, table] = [constantWords(module, descriptor.idOfInterest), constantWords(module, tableId)];
    if (!wanted || !table || facts.isIrrelevant(tableId) || facts.isIrrelevant(indexId)) return refuse('value-unknown');
    if (!sameWords(wanted, table.slice(...spanOf(module, tableType, [index])))) return refuse('values-differ');
    const holder = { id: variableFreshId, type: tableType, storageClass, initialiser: tableId };
    const { refusal, hazard, plan: variable } = checkTemporary(context, use.user.block.fn, holder);
    const pointerType = findPointerType(module, storageClass, type);
    if (!variable || hazard || !pointerType) return refuse(refusal ?? hazard ?? 'no-pointer-type');
    return accept({ use, anchor, variable, pointerType, type });
  },

  apply(context, { use, anchor, variable, pointerType, type }, { indexId, chainFreshId, loadFreshId }) {
    const { edit } = context;
    declareVariable(context, variable, anchor.fn);
    edit.insertBefore(anchor, value(Op.AccessChain, pointerType, chainFreshId, variable.id, indexId));
    edit.insertBefore(anchor, value(Op.Load, type, loadFreshId, chainFreshId));
    edit.setOperand(use.user, use.slot, loadFreshId);
  },

  propose(proposer) {
    const { module, supply, choose, fresh } = proposer;
    const count = choose.between(1, 3);
    const index = choose.below(count);
    const storageClass = module.isShader && choose.chance(0.4) ? StorageClass.Private : StorageClass.Function;
    const drawn = drawRespelling(
      proposer,
      () => true,
      (type, words) => {
        const tableType = supply.arrayType(type, count);
        if (!tableType) return 0;
        supply.pointerType(storageClass, tableType);
        supply.pointerType(storageClass, type);
        const table = amongSpares(words, index, count, 0);
        return choose.chance(0.25)
          ? supplySpecConstant(proposer, tableType, table, 1)
          : supplyFixedConstant(proposer, tableType, table, 0.3);
      },
    );
    return (
      drawn && {
        use: drawn.use,
        tableId: drawn.replacementId,
        indexId: supplyIndex(proposer, index),
        storageClass,
        variableFreshId: fresh(),
        chainFreshId: fresh(),
        loadFreshId: fresh(),
      }
    );
  },

  followUp: (proposer, { chainFreshId }) =>
    obfuscateOperands(proposer, proposer.module.definition(chainFreshId) as Instruction),
});
