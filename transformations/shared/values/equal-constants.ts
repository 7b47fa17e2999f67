// What the kinds that respell a use of a constant share.

import type { IdUseDescriptor } from '../../../proto/messages.generated.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { sameWords } from '../../../spirv/module.ts';
import { isSmallData } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import { locateUse, type Use, useDescriptorOf } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { constantWords, type Words } from './constant-values.ts';
import { checkReplacement, isFreeUse } from './replaceable-uses.ts';

interface Respelling {
  readonly use: IdUseDescriptor;
  readonly replacementId: Id;
}

export function checkRespelling({ module, facts }: Context, message: Respelling): Verdict<Use> {
  const { idOfInterest } = message.use;
  const { replacementId } = message;
  const use = locateUse(module, message.use);
  if (!use) return refuse('no-such-use');
  if (module.typeOf(idOfInterest) !== module.typeOf(replacementId)) return refuse('types-differ');
  const [before, after] = [constantWords(module, idOfInterest), constantWords(module, replacementId)];
  if (!before || !after || facts.isIrrelevant(replacementId)) return refuse('value-unknown');
  if (!sameWords(before, after)) return refuse('values-differ');
  const { refusal, hazard } = checkReplacement(module, use, replacementId);
  const obstacle = refusal ?? hazard;
  return obstacle ? refuse(obstacle) : accept(use);
}

export function applyRespelling({ edit }: Context, { user, slot }: Use, { replacementId }: Respelling): void {
  edit.setOperand(user, slot, replacementId);
}

const SCALARS_FIRST = [Op.Constant, Op.ConstantComposite, Op.ConstantTrue];
const ORDERS = [
  SCALARS_FIRST,
  SCALARS_FIRST,
  [Op.ConstantComposite, Op.Constant],
  [Op.ConstantFalse, Op.ConstantTrue, Op.Constant],
  [Op.ConstantTrue, Op.Constant],
];

/** Draws a use of a constant whose value `suits`, and lets `spell` declare the replacement. */
export function drawRespelling(
  { module, sites, choose }: Proposer,
  suits: (words: Words) => boolean,
  spell: (type: Id, words: Words) => Id,
): Respelling | undefined {
  const isOpen = (use: Use): boolean => use.user.opcode === Op.Variable || isFreeUse(module, use);
  for (const opcode of choose.oneOf(ORDERS)) {
    let found: Respelling | undefined;
    choose.find(module.withOpcode(opcode), ({ id, typeId }) => {
      const words = isSmallData(module, typeId, 10) && constantWords(module, id);
      const use = words && suits(words) && sites.useOf(id, isOpen);
      if (use) found = { use: useDescriptorOf(use.user, use.slot), replacementId: spell(typeId, words) };
      return use;
    });
    if (found) return found;
  }
  return undefined;
}
