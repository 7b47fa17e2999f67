import { accept, defineTransformation } from '../../engine/contract.ts';

/** Bounds the work for each composite. */
export const USUAL_CLASS_LIMIT = 100;

/** Records that composites of one type are synonyms where all their parts are. The module does not change. */
export const computeDataSynonymFactClosure = defineTransformation({
  kind: 'compute_data_synonym_fact_closure',
  summary: 'Records that composites with equal parts are synonyms.',
  weight: 0.5,
  freshIds: () => [],

  check: () => accept(undefined),

  apply({ edit, facts }, _, { maximumEquivalenceClassSize }) {
    edit.markEdited();
    facts.synonyms.computeClosure(maximumEquivalenceClassSize);
  },

  propose: () => ({ maximumEquivalenceClassSize: USUAL_CLASS_LIMIT }),

  followUp: ({ recommend }) => recommend(['replace_id_with_synonym']),
});
