import type { Messages, SelectorDetour } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { branch, value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { wordsFor } from '../../../spirv/literals.ts';
import { findBoolType } from '../../../spirv/types.ts';
import { findScalarConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { endsInPlainBranch, entrancesOf } from '../../shared/graph/branch-rules.ts';
import { makeRoomForEdge, splitAnywhere } from '../../shared/graph/enabling-steps.ts';
import { edgeKeepsDominance } from '../../shared/graph/new-edges.ts';
import { anyPhiValues, extendPhis, phiValuesFit } from '../../shared/graph/phi-values.ts';
import { continueTargetFor } from '../../shared/graph/structured-exits.ts';
import { neverEquals, possibleValues } from './selector-values.ts';
import {
  drawNewLiteral,
  drawSwitch,
  fallThroughsOf,
  findSwitch,
  fixedBitsOf,
  isInOrder,
  isListed,
  newLiteralOf,
  type Switch,
  writeSwitch,
} from './switches.ts';

type Message = Messages['add_dead_case'];

/**
 * Adds a case that the selector never takes, or gives the default a new target where it is never taken. The case
 * may lead to a new dead block, which breaks, continues or falls through; or into the middle of another case,
 * whose first half then falls through into its second. For a selector of which nothing is known, a detour first
 * swaps the literal for another value that also takes the default.
 *
 * Meaning is preserved: every value of the selector leads where it did.
 */
export const addDeadCase = defineTransformation({
  kind: 'add_dead_case',
  summary: 'Adds a case that is never taken, with a break or a fall-through.',
  weight: 7,
  freshIds: ({ freshId, detour }) => [freshId, detour.freshTestId, detour.freshSelectorId],

  check(context, message) {
    const { module } = context;
    const { word, freshId, phiId, detour } = message;
    const found = findSwitch(module, message.headerId);
    if (!found) return refuse('not-a-switch');
    const ids = [
      ...(freshId ? [freshId] : []),
      ...(detour.substituteId ? [detour.freshTestId, detour.freshSelectorId] : []),
    ];
    if (!module.areFresh(ids)) return refuse('id-in-use');
    const literal = word.length > 0 ? newLiteralOf(module, found, word) : undefined;
    if (word.length > 0 && literal === undefined) return refuse('wrong-literal');
    if (!isNeverTaken(context, found, literal, detour)) return refuse('case-may-be-taken');

    const { header } = found;
    const target = module.block(message.targetId);
    if (target?.fn !== header.fn || !target.isReachable || target.dominates(header)) return refuse('wrong-target');
    const isNewEdge = freshId !== 0 || !header.successors.includes(target);
    if (isNewEdge ? !phiValuesFit(header, target, phiId) : phiId.length > 0) return refuse('wrong-phi-values');
    if (!edgeKeepsDominance(context, header, target)) return refuse('breaks-dominance');
    const label = freshId || target.id;
    const changed =
      literal === undefined
        ? { ...found, defaultTarget: label }
        : { ...found, cases: found.cases.toSpliced(message.position, 0, { literal, target: label }) };
    const fallThroughs = fallThroughsWith(header, target, freshId);
    if (!fallThroughs || !isInOrder(changed, fallThroughs)) return refuse('breaks-structure');
    return accept({ changed, target, isNewEdge });
  },

  apply: addCase,

  propose(proposer) {
    const { context, module, choose, supply, fresh } = proposer;
    const found = drawSwitch(proposer);
    const route = found && drawRoute(proposer, found);
    if (!found || !route) return undefined;
    const { header, type } = found;
    const { target, position, hasBlock } = route;
    const isNewEdge = hasBlock || !header.successors.includes(target);
    if (isNewEdge && !makeRoomForEdge(proposer, header, target)) return undefined;
    const isDefault = hasBlock && isNeverTaken(context, found, undefined, NO_DETOUR) && choose.chance();
    const literal = drawNewLiteral(proposer, found);
    let detour = NO_DETOUR;
    if (!isDefault && !neverEquals(context, found.selector, literal)) {
      const substitute = drawNewLiteral(proposer, { ...found, cases: [...found.cases, { literal, target: 0 }] });
      supply.boolType();
      supply.constant(type, literal);
      detour = { substituteId: supply.constant(type, substitute), freshTestId: fresh(), freshSelectorId: fresh() };
    }
    return {
      headerId: header.id,
      word: isDefault ? [] : wordsFor(module, type, literal),
      position,
      targetId: target.id,
      phiId: isNewEdge ? anyPhiValues(proposer, header, target) : [],
      freshId: hasBlock ? fresh() : 0,
      detour,
    };
  },

  followUp({ recommend }, { freshId, headerId }) {
    recommend(freshId ? ['store', 'function_call', 'add_dead_case'] : ['add_dead_case'], freshId || headerId);
  },
});

const NO_DETOUR: SelectorDetour = { substituteId: 0, freshTestId: 0, freshSelectorId: 0 };

interface Plan {
  readonly changed: Switch;
  readonly target: Block;
  readonly isNewEdge: boolean;
}

/** How the cases would fall into one another, given a new one. Undefined if it may not lead to the target. */
function fallThroughsWith(header: Block, target: Block, freshId: Id): Map<Id, Id> | undefined {
  const fallThroughs = fallThroughsOf(header);
  if (target === header.mergeBlock) return fallThroughs;
  if (header.successors.includes(target)) return freshId ? fallThroughs.set(freshId, target.id) : fallThroughs;
  if (freshId) return target === continueTargetFor(header) ? fallThroughs : undefined;
  const [firstHalf, another] = entrancesOf(target);
  const isCase = firstHalf !== header.mergeBlock && header.successors.includes(firstHalf);
  if (!isCase || another || !endsInPlainBranch(firstHalf) || target.isMergeOrContinueTarget) return undefined;
  const next = fallThroughs.get(firstHalf.id);
  if (next !== undefined) fallThroughs.set(target.id, next);
  return fallThroughs.set(firstHalf.id, target.id);
}

function addCase(context: Context, { changed, target, isNewEdge }: Plan, message: Message): void {
  const { module, edit, facts } = context;
  const { freshId, detour } = message;
  const { header, type } = changed;
  let from = header;
  if (freshId) {
    from = edit.insertBlockAfter(header, freshId);
    edit.append(from, branch(target.id));
    facts.markDead(from);
  }
  if (isNewEdge) extendPhis(edit, from, target, message.phiId);
  let { selector } = changed;
  if (detour.substituteId) {
    const avoided = findScalarConstant(context, type, message.word);
    edit.insertBefore(header.end, value(Op.IEqual, findBoolType(module), detour.freshTestId, selector, avoided));
    edit.insertBefore(
      header.end,
      value(Op.Select, type, detour.freshSelectorId, detour.freshTestId, detour.substituteId, selector),
    );
    selector = detour.freshSelectorId;
  }
  writeSwitch(edit, { ...changed, selector });
}

function isNeverTaken(
  context: Context,
  found: Switch,
  literal: bigint | undefined,
  { substituteId }: SelectorDetour,
): boolean {
  const { module, facts } = context;
  if (literal === undefined) {
    // The old default must keep its edge from the header.
    const keepsEdge = found.cases.some(({ target }) => target === found.defaultTarget);
    return (
      keepsEdge &&
      !substituteId &&
      possibleValues(context, found.selector)?.every((each) => isListed(found, each)) === true
    );
  }
  if (!substituteId) return neverEquals(context, found.selector, literal);
  const substitute = module.typeOf(substituteId) === found.type ? fixedBitsOf(context, substituteId) : undefined;
  if (substitute === undefined || substitute === literal || isListed(found, substitute)) return false;
  // The detour reads the selector twice, and an irrelevant one may later be replaced in one place only.
  const canCompare =
    findBoolType(module) && findScalarConstant(context, found.type, wordsFor(module, found.type, literal));
  return canCompare !== 0 && (!facts.isIrrelevant(found.selector) || facts.isDead(found.header));
}

/** Where the new case is to lead, and where it must then stand in the list. */
function drawRoute(
  proposer: Proposer,
  found: Switch,
): { target: Block; position: number; hasBlock: boolean } | undefined {
  const { choose } = proposer;
  const { header, cases } = found;
  const merge = header.mergeBlock as Block;
  const arm = choose.oneOf(header.successors);
  const listedAt = cases.findIndex(({ target }) => target === arm.id);
  const end = choose.chance() ? 0 : cases.length;
  if (arm !== merge && entrancesOf(arm).length === 1 && choose.chance(0.7)) {
    if (choose.chance()) return { target: arm, position: listedAt < 0 ? end : listedAt, hasBlock: true };
    const secondHalf = !arm.isLoopHeader && splitAnywhere(proposer, arm);
    const position = listedAt < 0 ? end : cases.findLastIndex(({ target }) => target === arm.id) + 1;
    if (secondHalf) return { target: secondHalf, position, hasBlock: false };
  }
  const continueTarget = choose.chance(0.4) && continueTargetFor(header);
  if (continueTarget) return { target: continueTarget, position: end, hasBlock: true };
  return { target: merge, position: end, hasBlock: choose.chance(0.7) };
}
