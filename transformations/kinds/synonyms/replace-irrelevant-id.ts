import type { Messages } from '../../../proto/messages.generated.ts';
import { isAvailableAtUse } from '../../../spirv/availability.ts';
import { Effect, effectsOf } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { isBranch, isConstant } from '../../../spirv/opcodes.ts';
import { canReplaceUse } from '../../compat/synonym-rules.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { locateUse, type Use, useDescriptorOf } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { isSurelyDefined } from '../../shared/values/defined-values.ts';
import { checkReplacement, isFreeUse } from '../../shared/values/replaceable-uses.ts';
import { anchorOf } from '../../shared/values/use-synonyms.ts';

/** Replaces one use of an id whose value does not matter by any other available value of its type. */
export const replaceIrrelevantId = defineTransformation({
  kind: 'replace_irrelevant_id',
  summary: 'Replaces a use of an irrelevant id by another value.',
  weight: 5,
  freshIds: () => [],

  check(context, { idUseDescriptor, replacementId }) {
    const { module, facts } = context;
    const id = idUseDescriptor.idOfInterest;
    if (!facts.isIrrelevant(id)) return refuse('not-irrelevant');
    const use = locateUse(module, idUseDescriptor);
    if (!use) return refuse('no-such-use');
    if (module.typeOf(replacementId) !== module.typeOf(id)) return refuse('wrong-type');
    if (!canReplaceUse(context, use)) return refuse('operand-cannot-change');
    if (!isAvailableAtUse(module, replacementId, use.user, use.slot)) return refuse('replacement-not-available');
    const { refusal, hazard } = checkReplacement(module, use, replacementId);
    return refusal !== undefined
      ? refuse(refusal)
      : accept(use, hazard ?? hazardOfRunning(context, use, replacementId));
  },

  apply({ edit }, { user, slot }, { replacementId }) {
    edit.setOperand(user, slot, replacementId);
  },

  propose(proposer) {
    const { facts, choose, sites, enable } = proposer;
    for (let tries = 0; tries < 3; tries++) {
      const dead = choose.chance() ? sites.deadBlock() : undefined;
      const id = dead ? sites.instructionIn(dead, (at) => at.typeId !== 0)?.id : choose.pick(facts.irrelevantIds.ids);
      const message = id !== undefined && proposeFor(proposer, id);
      if (message) return message;
    }
    // Some of these fill a part with an irrelevant zero.
    const filler = enable('composite_construct')?.component.find((id) => facts.isIrrelevant(id));
    return filler === undefined ? undefined : proposeFor(proposer, filler);
  },
});

/** In live code, not every value will do after all: one may be undefined, divide by zero or part invocations. */
function hazardOfRunning({ module, facts }: Context, use: Use, replacement: Id): string | undefined {
  const { user } = use;
  if (facts.isDead(anchorOf(module, use).block)) return undefined;
  const passesItOn = user.opcode === Op.Store || user.opcode === Op.FunctionCall;
  if (isBranch(user.opcode) || (!passesItOn && effectsOf(module, user) !== Effect.None)) return 'value-may-matter';
  return isSurelyDefined(module, replacement) ? undefined : 'replacement-may-be-undefined';
}

function proposeFor(proposer: Proposer, id: Id): Messages['replace_irrelevant_id'] | undefined {
  const { context, module, facts, sites, supply, choose } = proposer;
  if (!facts.isIrrelevant(id)) return undefined;
  const use = sites.useOf(
    id,
    (candidate) =>
      (candidate.user.opcode === Op.Variable || isFreeUse(module, candidate)) && canReplaceUse(context, candidate),
  );
  if (!use) return undefined;
  const type = module.typeOf(id);
  const replacementId =
    sites.valueOfType(
      type,
      anchorOf(module, use),
      (at) =>
        at.id !== id &&
        (use.user.opcode !== Op.Variable || isConstant(at.opcode)) &&
        !hazardOfRunning(context, use, at.id),
    )?.id ?? supply.constant(type, choose.between(1, 3));
  return { idUseDescriptor: useDescriptorOf(use.user, use.slot), replacementId };
}
