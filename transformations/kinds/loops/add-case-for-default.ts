import { wordsFor } from '../../../spirv/literals.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { drawNewLiteral, drawSwitch, findSwitch, isInOrder, newLiteralOf, writeSwitch } from './switches.ts';

/**
 * Lists one more literal in a switch, with the default's target as its own.
 *
 * Meaning is preserved: that value took the default before.
 */
export const addCaseForDefault = defineTransformation({
  kind: 'add_case_for_default',
  summary: "Adds a case that shares the default's target.",
  weight: 3,
  freshIds: () => [],

  check({ module }, { headerId, word, position }) {
    const found = findSwitch(module, headerId);
    if (!found) return refuse('not-a-switch');
    const literal = newLiteralOf(module, found, word);
    if (literal === undefined) return refuse('wrong-literal');
    const changed = { ...found, cases: found.cases.toSpliced(position, 0, { literal, target: found.defaultTarget }) };
    return isInOrder(changed) ? accept(changed) : refuse('breaks-structure');
  },

  apply({ edit }, changed) {
    writeSwitch(edit, changed);
  },

  propose(proposer) {
    const { module, choose } = proposer;
    const found = drawSwitch(proposer);
    if (!found) return undefined;
    const word = wordsFor(module, found.type, drawNewLiteral(proposer, found));
    return { headerId: found.header.id, word, position: choose.between(0, found.cases.length) };
  },
});
