import { typeDeclaration, value } from '../../../spirv/build.ts';
import { Capability, Op } from '../../../spirv/enums.generated.ts';
import { findIntType, widthOf } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { mayAddCapabilities } from '../../shared/types/new-capabilities.ts';
import { drawSwitch, findSwitch, writeSwitch } from './switches.ts';

/**
 * Makes a switch select on its selector extended to 64 bits, so that each literal takes two words.
 * It declares the Int64 capability and the type where the module lacks them.
 *
 * Meaning is preserved: extending by zeros keeps different integers different.
 */
export const widenSwitchSelector = defineTransformation({
  kind: 'widen_switch_selector',
  summary: "Extends a switch's selector and literals to 64 bits.",
  weight: 2,
  freshIds: ({ freshId, freshTypeId }) => [freshId, freshTypeId],

  check({ module }, { headerId, freshId, freshTypeId }) {
    const type = findIntType(module, 64, false);
    if (!module.areFresh(type ? [freshId] : [freshId, freshTypeId])) return refuse('id-in-use');
    const found = findSwitch(module, headerId);
    if (!found) return refuse('not-a-switch');
    return widthOf(module, found.type) < 64 ? accept({ found, type }) : refuse('already-wide');
  },

  apply({ edit }, { found, type }, { freshId, freshTypeId }) {
    edit.requireCapability(Capability.Int64);
    const wide = type || edit.addGlobal(typeDeclaration(Op.TypeInt, freshTypeId, 64, 0)).id;
    edit.insertBefore(found.header.end, value(Op.UConvert, wide, freshId, found.selector));
    writeSwitch(edit, { ...found, selector: freshId, type: wide });
  },

  propose(proposer) {
    const { module, fresh } = proposer;
    if (!module.declares(Capability.Int64) && !mayAddCapabilities(proposer)) return undefined;
    const found = drawSwitch(proposer, ({ type }) => widthOf(module, type) < 64);
    return (
      found && {
        headerId: found.header.id,
        freshId: fresh(),
        freshTypeId: findIntType(module, 64, false) ? 0 : fresh(),
      }
    );
  },

  followUp({ recommend }, { headerId }) {
    recommend(['add_dead_case'], headerId);
  },
});
