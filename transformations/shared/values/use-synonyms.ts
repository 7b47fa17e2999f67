// How proposers place a synonym where it is wanted, and then use it, so that an optimiser cannot just drop it.

import { type DataDescriptor, SynonymType } from '../../../proto/messages.generated.ts';
import { isAvailableAtUse } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { isPlainData, typeAtPath } from '../../../spirv/types.ts';
import { canMakeSynonymOf, canReplaceUse, fitsUse } from '../../compat/synonym-rules.ts';
import { descriptorOf, type Placed, type Use, useDescriptorOf } from '../../engine/descriptors.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { isFreeUse } from './replaceable-uses.ts';

/** How many instructions after a new synonym are searched for a use. */
const LOOK_AHEAD = 6;

/** A use, and the place for code that computes another operand for it. */
export interface UseSite extends Use {
  readonly id: Id;
  readonly type: Id;
  readonly anchor: Placed;
}

/** An OpPhi takes its operand at the end of the predecessor, and nothing parts a merge instruction from its branch. */
export function anchorOf(module: Module, { user, slot }: Use): Placed {
  if (user.opcode === Op.Phi) return (module.block(user.operands[slot + 1]) as Block).end as Placed;
  return user.next ? user : (user.block.end as Placed);
}

/** A use in a reachable block that any equal value may take over. */
export function drawUse(
  { module, sites, choose }: Proposer,
  suits: (id: Id, type: Id, user: Placed) => unknown,
): UseSite | undefined {
  let slot: number | undefined;
  const user = sites.instruction((at) => {
    slot = choose.find(
      at.idSlots,
      (candidate) => {
        const id = at.operands[candidate];
        const type = module.typeOf(id);
        return type !== 0 && suits(id, type, at) && isFreeUse(module, { user: at, slot: candidate });
      },
      4,
    );
    return slot !== undefined && at.block.isReachable;
  });
  if (!user || slot === undefined) return undefined;
  const id = user.operands[slot];
  return { user, slot, id, type: module.typeOf(id), anchor: anchorOf(module, { user, slot }) };
}

/** Like `drawUse`, in live code and for a value that may have synonyms. */
export function drawSynonymSite(
  proposer: Proposer,
  suits: (type: Id, id: Id) => unknown,
  allowDecorated = !proposer.portable,
): UseSite | undefined {
  const { context, facts } = proposer;
  return drawUse(
    proposer,
    (id, type, user) =>
      user.opcode !== Op.Phi &&
      suits(type, id) &&
      !facts.isDead(user.block) &&
      canMakeSynonymOf(context, id, allowDecorated),
  );
}

/** Whether a message about `id` has to opt in to decorated operands. */
export function needsDecorated({ module, portable }: Proposer, id: Id): boolean {
  return !portable && isDecorated(module, id);
}

/** Whether `synonym`, if it is one, may take over the use. */
export function mayTakeOver({ context, module, facts }: Proposer, use: Use, synonym: Id): boolean {
  const id = use.user.operands[use.slot];
  return (
    id !== synonym &&
    facts.synonyms.areCertainlyEqual(id, synonym) &&
    fitsUse(module, use, module.typeOf(synonym)) &&
    isAvailableAtUse(module, synonym, use.user, use.slot) &&
    isFreeUse(module, use) &&
    canReplaceUse(context, use)
  );
}

function takeOver({ take }: Proposer, { user, slot }: Use, synonymousId: Id): boolean {
  return take('replace_id_with_synonym', { idUseDescriptor: useDescriptorOf(user, slot), synonymousId });
}

function findUseAfter(definition: Instruction | undefined, suits: (use: Use) => unknown): Use | undefined {
  let user = definition?.block && definition.next;
  for (let left = LOOK_AHEAD; user && left > 0; left--, user = user.next) {
    for (const slot of user.idSlots) {
      const use = { user: user as Placed, slot };
      if (suits(use)) return use;
    }
  }
  return undefined;
}

/** Lets a new synonym take over a use of a value that it equals: one that soon follows it, or else any. */
export function useSynonym(proposer: Proposer, id: Id): boolean {
  const { module, facts, choose, sites } = proposer;
  const suits = (use: Use): boolean => mayTakeOver(proposer, use, id);
  const anyUse = (): Use | undefined => sites.useOf(choose.pick(facts.synonyms.idsEqualTo(id)) ?? 0, suits);
  const use = findUseAfter(module.definition(id), suits) ?? anyUse() ?? anyUse() ?? anyUse();
  return use !== undefined && takeOver(proposer, use, id);
}

/** Extracts a part of a composite just before a use of a value that it equals. Answers the new id, or 0. */
export function extractFor(proposer: Proposer, use: Use, { object, index }: DataDescriptor): Id {
  const { module, declare } = proposer;
  const type = typeAtPath(module, module.typeOf(object), index);
  if (!isPlainData(module, type) || !fitsUse(module, use, type)) return 0;
  return declare('composite_extract', {
    instructionToInsertBefore: descriptorOf(anchorOf(module, use)),
    compositeId: object,
    index,
    allowDecorated: needsDecorated(proposer, object),
  });
}

/** Lets a part of a new composite take over a use, soon after it, of the value that the part equals. */
export function usePart(proposer: Proposer, composite: Id, paths: readonly (readonly number[])[]): boolean {
  const { context, module, facts, choose } = proposer;
  let path: readonly number[] | undefined;
  const use = findUseAfter(module.definition(composite), (candidate) => {
    const used = datum(candidate.user.operands[candidate.slot]);
    if (!facts.synonyms.hasAny(used.object)) return false;
    path = choose.find(paths, (index) => facts.synonyms.isCertain(used, datum(composite, index)));
    return path && isFreeUse(module, candidate) && canReplaceUse(context, candidate);
  });
  const part = use && path ? extractFor(proposer, use, datum(composite, path)) : 0;
  return use !== undefined && part !== 0 && takeOver(proposer, use, part);
}

/** The paths to the first `count` elements of a composite. */
export function elementPaths(count: number): number[][] {
  return times(count, (at) => [at]);
}

/** A value of the type for a place where it does not matter: one computed before `anchor`, or an irrelevant zero. */
export function drawFiller({ sites, supply, choose }: Proposer, type: Id, anchor: Instruction): Id {
  return (choose.chance(0.8) && sites.valueOfType(type, anchor)?.id) || supply.zero(type, true);
}

/** A use of true or false that any equal value may take over. */
export function drawTruthValueUse({ module, choose, sites }: Proposer): Use | undefined {
  for (const opcode of choose.shuffled([Op.ConstantTrue, Op.ConstantFalse])) {
    let use: Use | undefined;
    choose.find(module.withOpcode(opcode), ({ id }) => {
      use = sites.useOf(id, (candidate) => isFreeUse(module, candidate));
      return use;
    });
    if (use) return use;
  }
  return undefined;
}

/** Copies a value before `anchor`, as a synonym. Answers the copy, or 0. */
export function addCopyBefore({ take, fresh }: Proposer, resultId: Id, anchor: Instruction): Id {
  const synonymFreshId = fresh();
  const insertBefore = descriptorOf(anchor);
  return take('add_synonym', { resultId, synonymType: SynonymType.COPY_OBJECT, synonymFreshId, insertBefore })
    ? synonymFreshId
    : 0;
}
