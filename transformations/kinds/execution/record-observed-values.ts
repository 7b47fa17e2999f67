import type { Observed } from '../../../interpreter/profile.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { floatOfWords, wordsFor } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import { isSigned, widthOf } from '../../../spirv/types.ts';
import { canMakeSynonymOf } from '../../compat/synonym-rules.ts';
import { findScalarConstant } from '../../engine/constants.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { placedDefinition } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/equivalence.ts';
import type { ObservedValues } from '../../engine/facts/observations.ts';
import { profileForRecords } from './records.ts';

/**
 * Records which values a 32-bit integer or float of the seed takes on the pinned inputs: a list for an integer, or a
 * range. An integer with one value becomes a synonym of that constant, if the seed has it.
 *
 * The module does not change.
 */
export const recordObservedValues = defineTransformation({
  kind: 'record_observed_values',
  summary: 'Records the values that an id takes on the pinned inputs.',
  weight: 1,
  needsPinnedInputs: true,
  freshIds: () => [],

  check(context, { valueId, word, isRange }) {
    const { module, facts } = context;
    if (module.isEdited) return refuse('not-the-seed-any-more');
    const definition = placedDefinition(module, valueId);
    const type = module.typeOf(valueId);
    const isFloat = module.opcodeOf(type) === Op.TypeFloat;
    if (!definition || !(isFloat || module.opcodeOf(type) === Op.TypeInt) || widthOf(module, type) !== 32)
      return refuse('not-a-32-bit-number');
    if (facts.isIrrelevant(valueId)) return refuse('irrelevant-value');
    if (facts.observations.valuesOf(valueId)) return refuse('already-recorded');
    const values = word.map((bits) => numberOfWord(module, type, bits));
    const isWellFormed = isRange ? values.length === 2 && values[0] <= values[1] : values.length > 0 && !isFloat;
    if (!isWellFormed) return refuse('malformed-values');
    const claim = { values, isRange };
    const profile = profileForRecords(context);
    const holds = !profile || profile.isNeverComputed(valueId) || covers(claim, profile.observed.get(valueId));
    return accept({ definition, claim }, !holds && 'not-what-the-inputs-show');
  },

  apply(context, { definition, claim }, { valueId, word }) {
    context.facts.observations.addValues(definition, claim);
    const constant = word.length === 1 ? findScalarConstant(context, definition.typeId, word) : 0;
    if (canMakeSynonymOf(context, constant) && canMakeSynonymOf(context, valueId))
      context.facts.addSynonym(datum(valueId), datum(constant));
  },

  propose({ context, module, facts, sites }) {
    const observed = profileForRecords(context)?.observed;
    const at = observed && sites.instruction(({ id }) => observed.has(id) && !facts.observations.valuesOf(id));
    if (!at) return undefined;
    const { low, high, values } = observed.get(at.id) as Observed;
    const word = [...(values ?? [low, high])].map((number) => wordsFor(module, at.typeId, number)[0]);
    return { valueId: at.id, word, isRange: !values };
  },
});

export function numberOfWord(module: Module, type: Id, word: number): number {
  if (module.opcodeOf(type) === Op.TypeFloat) return floatOfWords([word], 32);
  return isSigned(module, type) ? word | 0 : word;
}

function covers({ values, isRange }: ObservedValues, observed: Observed | undefined): boolean {
  if (!observed) return false;
  if (isRange) return values[0] <= observed.low && values[1] >= observed.high;
  return observed.values !== undefined && [...observed.values].every((value) => values.includes(value));
}
