// An OpSwitch as a list of cases.

import type { Block } from '../../../spirv/block.ts';
import { checkCaseOrder } from '../../../spirv/checker/control-flow.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { integerOfWords, integerValueOf, wordsFor } from '../../../spirv/literals.ts';
import { type Module, sameWords } from '../../../spirv/module.ts';
import { widthOf } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';

export interface Case {
  /** The literal's bits, read as unsigned. */
  readonly literal: bigint;
  readonly target: Id;
}

export interface Switch {
  readonly header: Block;
  readonly selector: Id;
  readonly type: Id;
  readonly defaultTarget: Id;
  readonly cases: readonly Case[];
}

function endsInSwitch(block: Block): boolean {
  return (
    block.terminator.opcode === Op.Switch && block.merge !== undefined && block.isReachable && block.fn.module.isShader
  );
}

/** The reachable, structured switch that a block ends in. */
export function findSwitch(module: Module, headerId: Id): Switch | undefined {
  const header = module.block(headerId);
  if (!header || !endsInSwitch(header)) return undefined;
  const { operands, idSlots } = header.terminator;
  const [selector, defaultTarget] = operands;
  const type = module.typeOf(selector);
  const width = widthOf(module, type);
  const cases: Case[] = [];
  for (let at = 2; at < idSlots.length; at++) {
    const literal = integerOfWords(operands.slice(idSlots[at - 1] + 1, idSlots[at]), width, false);
    cases.push({ literal, target: operands[idSlots[at]] });
  }
  return { header, selector, type, defaultTarget, cases };
}

export function writeSwitch(edit: Editor, { header, selector, type, defaultTarget, cases }: Switch): void {
  const operands = [selector, defaultTarget];
  for (const { literal, target } of cases) operands.push(...wordsFor(edit.module, type, literal), target);
  edit.setOperands(header.terminator, operands);
}

/** For each case of a valid switch that falls through, the label of the case that it falls into. */
export function fallThroughsOf(header: Block): Map<Id, Id> {
  const fallThroughs = new Map<Id, Id>();
  for (const target of header.successors) {
    if (target === header.mergeBlock) continue;
    for (const from of target.predecessors) {
      const source = from === header ? undefined : caseHolding(header, from);
      if (source && source !== target) fallThroughs.set(source.id, target.id);
    }
  }
  return fallThroughs;
}

function caseHolding(header: Block, block: Block): Block | undefined {
  const { dominators } = header.fn;
  const tree = dominators.contains(block) ? dominators : header.fn.structuralDominators;
  let at: Block | undefined = block;
  while (at && tree.parentOf(at) !== header) at = tree.parentOf(at);
  return at;
}

/** Whether the cases may stand in this order: one that falls through must come right before the next. */
export function isInOrder(
  changed: Switch,
  fallThroughs: ReadonlyMap<Id, Id> = fallThroughsOf(changed.header),
): boolean {
  if (fallThroughs.size === 0) return true;
  const targets = changed.cases.map(({ target }) => target);
  return checkCaseOrder(changed.defaultTarget, targets, fallThroughs) === undefined;
}

export function isListed({ cases }: Switch, literal: bigint): boolean {
  return cases.some((each) => each.literal === literal);
}

/** The literal that the words spell, if they are as the selector's type wants them and no case has it yet. */
export function newLiteralOf(module: Module, found: Switch, words: readonly number[]): bigint | undefined {
  const literal = integerOfWords(words, widthOf(module, found.type), false);
  return sameWords(words, wordsFor(module, found.type, literal)) && !isListed(found, literal) ? literal : undefined;
}

/** The bits of an integer constant that no later step may change. */
export function fixedBitsOf({ module, facts }: Context, id: Id): bigint | undefined {
  const number = facts.isIrrelevant(id) ? undefined : integerValueOf(module, id);
  return number === undefined ? undefined : BigInt.asUintN(widthOf(module, module.typeOf(id)), number);
}

/** A literal that no case has: mostly a small one or a neighbour of a case's, at times one at the edge of the type. */
export function drawNewLiteral({ module, choose }: Proposer, found: Switch): bigint {
  const width = widthOf(module, found.type);
  const top = 1n << BigInt(width - 1);
  const near = choose.pick(found.cases)?.literal ?? 0n;
  // The last differs from a listed literal only in its upper half.
  const starts = [BigInt(choose.below(8)), near, near, -1n, top, top - 1n, near + (1n << BigInt(width / 2))];
  let literal = BigInt.asUintN(width, choose.oneOf(starts));
  const listed = new Set(found.cases.map((each) => each.literal));
  for (let left = listed.size; left > 0 && listed.has(literal); left--) literal = BigInt.asUintN(width, literal + 1n);
  return literal;
}

/** A switch that `suits`. Where none is found, one is first made; if `suits` is given, one with a case. */
export function drawSwitch(proposer: Proposer, suits?: (found: Switch) => unknown): Switch | undefined {
  const { module, sites, choose, enable } = proposer;
  const suitable = (id: Id | undefined): Switch | undefined => {
    const found = findSwitch(module, id ?? 0);
    return found && (!suits || suits(found)) ? found : undefined;
  };
  const make = (): Id | undefined =>
    suits || choose.chance()
      ? enable('replace_conditional_with_switch')?.headerId
      : enable('wrap_region_in_switch')?.freshHeaderId;
  return suitable(
    sites.withOpcode([Op.Switch], ({ block }) => (suits ? suitable(block.id) : endsInSwitch(block)))?.block.id ??
      make(),
  );
}
