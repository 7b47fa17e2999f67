import { canInsertBefore } from '../../../spirv/availability.ts';
import { canMakeSynonymOf } from '../../compat/synonym-rules.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { checkTemporary, passThrough, suitsVariable, supplyTemporary } from '../../shared/pointers/variables.ts';
import { isValueBefore } from '../../shared/values/usable-values.ts';

/**
 * Stores a value in a new variable and loads it back as a synonym. Nothing
 * else uses the variable or, yet, the loaded value, so meaning is preserved.
 */
export const pushIdThroughVariable = defineTransformation({
  kind: 'push_id_through_variable',
  summary: 'Makes a synonym of a value by storing and loading it.',
  weight: 5,
  freshIds: ({ valueSynonymId, variableId }) => [valueSynonymId, variableId],

  check(context, message) {
    const { module } = context;
    const { valueId, valueSynonymId, variableId } = message;
    if (!module.areFresh([valueSynonymId, variableId])) return refuse('id-in-use');
    const anchor = locate(module, message.instructionDescriptor);
    if (!anchor || !canInsertBefore(anchor)) return refuse('no-insertion-point');
    if (!anchor.block.isReachable) return refuse('unreachable-block');
    if (!isValueBefore(module, valueId, anchor)) return refuse('value-unavailable');
    const temporary = checkTemporary(context, anchor.block.fn, {
      id: variableId,
      type: module.typeOf(valueId),
      storageClass: message.variableStorageClass,
      initialiser: message.initializerId,
    });
    return temporary.refusal === undefined ? accept({ anchor, variable: temporary.plan }, temporary.hazard) : temporary;
  },

  apply(context, { anchor, variable }, { valueId, valueSynonymId }) {
    passThrough(context, variable, valueId, valueSynonymId, anchor);
    if (canMakeSynonymOf(context, valueId)) context.facts.addSynonym(datum(valueSynonymId), datum(valueId));
  },

  propose(proposer) {
    const { module, sites, fresh } = proposer;
    const anchor = sites.insertionPoint();
    const pushed = anchor && sites.valueBefore(anchor, ({ typeId }) => suitsVariable(module, typeId));
    if (!anchor || !pushed) return undefined;
    const { id, storageClass, initialiser } = supplyTemporary(proposer, pushed.typeId, anchor.block.fn);
    return {
      valueId: pushed.id,
      valueSynonymId: fresh(),
      variableId: id,
      initializerId: initialiser,
      variableStorageClass: storageClass,
      instructionDescriptor: descriptorOf(anchor),
    };
  },

  followUp({ module, recommend }, { valueSynonymId }) {
    recommend(['replace_id_with_synonym'], module.definition(valueSynonymId)?.block?.id);
  },
});
