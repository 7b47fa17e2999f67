import type { Block } from '../../../spirv/block.ts';
import { branch, branchIf, selectionMerge, value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import { wordsFor } from '../../../spirv/literals.ts';
import { findBoolType } from '../../../spirv/types.ts';
import { findScalarConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { entrancesOf, staysStructured } from '../../shared/graph/branch-rules.ts';
import { type Case, drawSwitch, findSwitch, type Switch, writeSwitch } from './switches.ts';

const MAX_CASES = 12;

/**
 * Turns a switch with no fall-through into a chain of tests, one a target. They lie in a switch that has only a
 * default, which the cases' breaks still leave. With one target beside the default, the switch may go altogether.
 *
 * Meaning is preserved: a test holds for exactly the literals that led to its target, and the default comes last.
 */
export const replaceSwitchWithConditionals = defineTransformation({
  kind: 'replace_switch_with_conditionals',
  summary: 'Turns a switch into a chain of conditionals.',
  weight: 3,
  freshIds: ({ freshId }) => freshId,

  check(context, { headerId, freshId, keepsSwitch }) {
    const { module } = context;
    const found = findSwitch(module, headerId);
    if (!found || !canUnfold(found)) return refuse('not-a-switch-without-fall-through');
    if (!keepsSwitch && targetsOf(found).length > 1) return refuse('needs-the-switch');
    const hasConstants = ownCases(found).every(({ literal }) => constantFor(context, found, literal));
    if (!hasConstants || !findBoolType(module)) return refuse('no-such-constant');
    if (freshId.length < idCount(found, keepsSwitch)) return refuse('too-few-ids');
    if (!module.areFresh(freshId)) return refuse('id-in-use');
    const isValid = keepsSwitch || staysStructured(found.header.fn, () => branchOnce(context, found, freshId.values()));
    return isValid ? accept(found) : refuse('breaks-structure');
  },

  apply(context, found, { freshId, keepsSwitch }) {
    (keepsSwitch ? chainTests : branchOnce)(context, found, freshId.values());
  },

  propose(proposer) {
    const { choose, supply, fresh } = proposer;
    const found = drawSwitch(proposer, (each) => each.cases.length <= MAX_CASES && canUnfold(each));
    if (!found) return undefined;
    supply.boolType();
    for (const { literal } of ownCases(found)) supply.constant(found.type, literal);
    const keepsSwitch = targetsOf(found).length > 1 || choose.chance(0.7);
    return {
      headerId: found.header.id,
      freshId: times(idCount(found, keepsSwitch), fresh),
      keepsSwitch,
    };
  },
});

/** The cases that do not lead where the default does. */
function ownCases({ cases, defaultTarget }: Switch): Case[] {
  return cases.filter(({ target }) => target !== defaultTarget);
}

function targetsOf(found: Switch): Id[] {
  return [...new Set(ownCases(found).map(({ target }) => target))];
}

function idCount(found: Switch, keepsSwitch: boolean): number {
  return 2 * ownCases(found).length + Number(keepsSwitch);
}

function canUnfold(found: Switch): boolean {
  const { successors, mergeBlock } = found.header;
  return (
    ownCases(found).length > 0 &&
    successors.every((target) => target === mergeBlock || entrancesOf(target).length === 1)
  );
}

function constantFor(context: Context, { type }: Switch, literal: bigint): Id {
  return findScalarConstant(context, type, wordsFor(context.module, type, literal));
}

/** Computes before `anchor` whether the selector has one of the literals that lead to `target`. */
function testFor(context: Context, found: Switch, target: Id, anchor: Instruction, ids: Iterator<Id>): Id {
  const { module, edit } = context;
  const compute = (opcode: Op, a: Id, b: Id): Id =>
    edit.insertBefore(anchor, value(opcode, findBoolType(module), ids.next().value, a, b)).id;
  return found.cases
    .filter((each) => each.target === target)
    .map(({ literal }) => compute(Op.IEqual, found.selector, constantFor(context, found, literal)))
    .reduce((either, next) => compute(Op.LogicalOr, either, next));
}

function branchOnce(context: Context, found: Switch, ids: Iterator<Id>): void {
  const { header, defaultTarget } = found;
  const [target] = targetsOf(found);
  const test = testFor(context, found, target, header.end, ids);
  context.edit.rewrite(header.terminator, Op.BranchConditional, [test, target, defaultTarget]);
}

function chainTests(context: Context, found: Switch, ids: Iterator<Id>): void {
  const { module, edit, facts } = context;
  const { header, defaultTarget } = found;
  const addLink = (after: Block): Block => {
    const link = edit.insertBlockAfter(after, ids.next().value);
    if (facts.isDead(header)) facts.markDead(link);
    return link;
  };
  let link = addLink(header);
  writeSwitch(edit, { ...found, defaultTarget: link.id, cases: [] });
  for (const target of targetsOf(found)) {
    const next = addLink(link);
    const merge = edit.append(link, selectionMerge(next.id));
    edit.append(link, branchIf(testFor(context, found, target, merge, ids), target, next.id));
    edit.renamePhiParent(module.block(target) as Block, header.id, link.id);
    link = next;
  }
  edit.append(link, branch(defaultTarget));
  edit.renamePhiParent(module.block(defaultTarget) as Block, header.id, link.id);
}
