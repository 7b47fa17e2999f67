import { canInsertBefore, isAvailableBefore } from '../../../spirv/availability.ts';
import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { isPlainData, isScalarType } from '../../../spirv/types.ts';
import { canReplaceUse } from '../../compat/synonym-rules.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { locateUse, type Use, useDescriptorOf } from '../../engine/descriptors.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { isFreeUse } from '../../shared/values/replaceable-uses.ts';
import { isValueOfTypeBefore } from '../../shared/values/usable-values.ts';
import { answerBefore, drawPredicate } from './predicates.ts';

/**
 * Replaces a use of a scalar by an OpSelect between it and any other value, on a predicate of observed values.
 *
 * Meaning is preserved: the predicate always picks the old operand.
 */
export const selectOnPredicate = defineTransformation({
  kind: 'select_on_predicate',
  summary: 'Passes an operand through a select on a predicate of observed values.',
  weight: 8,
  needsPinnedInputs: true,
  freshIds: freshIdOf,

  check(context, { freshId, use: descriptor, predicateId, otherId }) {
    const { module } = context;
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const use = locateUse(module, descriptor);
    if (!use) return refuse('no-such-use');
    if (!takesSelect(context, use)) return refuse('operand-cannot-change');
    const anchor = anchorFor(use);
    const answer = answerBefore(context, predicateId, anchor);
    if (answer === undefined) return refuse('no-such-predicate');
    return isValueOfTypeBefore(module, otherId, module.typeOf(descriptor.idOfInterest), anchor)
      ? accept({ use, anchor, answer })
      : refuse('no-such-value');
  },

  apply({ module, edit }, { use: { user, slot }, anchor, answer }, { freshId, predicateId, otherId }) {
    const old = user.operands[slot];
    edit.insertBefore(
      anchor,
      value(Op.Select, module.typeOf(old), freshId, predicateId, ...(answer ? [old, otherId] : [otherId, old])),
    );
    edit.setOperand(user, slot, freshId);
  },

  propose(proposer) {
    const { context, module, sites, choose, supply, fresh } = proposer;
    const site = drawPredicate(proposer, ({ body }) => body.size > 1);
    if (!site) return undefined;
    const { predicate, block } = site;
    let slot: number | undefined;
    const user = sites.instructionIn(block, (user) => {
      slot = choose.find(user.idSlots, (at) => takesSelect(context, { user, slot: at }));
      return slot !== undefined && isAvailableBefore(module, predicate.id, anchorFor({ user, slot }));
    });
    if (!user || slot === undefined) return undefined;
    const old = user.operands[slot];
    const type = module.typeOf(old);
    const otherId =
      sites.valueOfType(type, anchorFor({ user, slot }), ({ id }) => id !== old)?.id ??
      supply.constant(type, choose.between(1, 9), true);
    return { freshId: fresh(), use: useDescriptorOf(user, slot), predicateId: predicate.id, otherId };
  },
});

function anchorFor({ user }: Use): Instruction {
  return user === user.block.terminator ? user.block.end : user;
}

function takesSelect(context: Context, use: Use): boolean {
  const { module } = context;
  const type = module.typeOf(use.user.operands[use.slot]);
  return (
    isScalarType(module, type) &&
    isPlainData(module, type) &&
    canInsertBefore(anchorFor(use)) &&
    canReplaceUse(context, use) &&
    isFreeUse(module, use)
  );
}
