import type { Messages } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { value } from '../../../spirv/build.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { canBeCut, forks, staysStructured } from '../../shared/graph/branch-rules.ts';
import { addDeadBlockAfter } from '../../shared/graph/enabling-steps.ts';
import { fixedWordOf } from '../../shared/values/constant-values.ts';

type Message = Messages['replace_conditional_with_switch'];

/**
 * Turns `if (c) a else b` into a switch on `c ? t : f`. One side is the default, and may be listed as well.
 *
 * Meaning is preserved: the two constants differ, and each leads to its side.
 */
export const replaceConditionalWithSwitch = defineTransformation({
  kind: 'replace_conditional_with_switch',
  summary: 'Turns a conditional into a switch.',
  weight: 6,
  freshIds: freshIdOf,

  check(context, message) {
    const { module, edit } = context;
    const { trueId, falseId } = message;
    if (!module.isFresh(message.freshId)) return refuse('id-in-use');
    const header = module.block(message.headerId);
    if (!header || !isConditional(header)) return refuse('not-a-conditional');
    const words = [fixedWordOf(context, trueId), fixedWordOf(context, falseId)];
    if (words.includes(undefined) || words[0] === words[1] || module.typeOf(trueId) !== module.typeOf(falseId)) {
      return refuse('wrong-constants');
    }
    const isValid = hasSeparateArms(header) || staysStructured(header.fn, () => switchOn(edit, header, message));
    return isValid ? accept(header) : refuse('breaks-structure');
  },

  apply({ edit }, header, message) {
    switchOn(edit, header, message);
  },

  propose(proposer) {
    const { sites, choose, supply, fresh } = proposer;
    const header =
      sites.withOpcode([Op.SelectionMerge], ({ block }) => isConditional(block))?.block ?? addConditional(proposer);
    if (!header) return undefined;
    const signed = choose.chance();
    const [trueId, falseId] = choose
      .shuffled([0, choose.oneOf([1, 1, 2, -1])])
      .map((each) => supply.integer(each, signed));
    return {
      headerId: header.id,
      freshId: fresh(),
      trueId,
      falseId,
      defaultIsTrue: choose.chance(),
      listsBoth: choose.chance(),
    };
  },

  followUp({ recommend }, { headerId }) {
    recommend(['add_dead_case', 'add_dead_break'], headerId);
  },
});

function addConditional(proposer: Proposer): Block | undefined {
  const host = proposer.module.isShader && proposer.sites.block(canBeCut);
  return host && addDeadBlockAfter(proposer, host) ? host : undefined;
}

/** A switch's targets are its own cases or its merge block, never a break or a continue. */
function isConditional(block: Block): boolean {
  const { mergeBlock, successors } = block;
  if (!mergeBlock || !forks(block) || !block.isReachable || !block.fn.module.isShader) return false;
  return successors.every((target) => target === mergeBlock || !target.isMergeOrContinueTarget);
}

/** Whether the arms meet nowhere but in the merge block, and no switch lies around that they could break out of. */
function hasSeparateArms(header: Block): boolean {
  const { fn, mergeBlock, successors } = header;
  const { structuralDominators } = fn;
  const isJoin = (block: Block): boolean =>
    block !== mergeBlock &&
    structuralDominators.parentOf(block) === header &&
    !(successors.includes(block) && block.predecessors.length === 1);
  return !fn.constructs.switchOf(header) && !fn.blocks.some(isJoin);
}

function switchOn(edit: Editor, header: Block, { freshId, trueId, falseId, defaultIsTrue, listsBoth }: Message): void {
  const { module } = edit;
  const [condition, whenTrue, whenFalse] = header.terminator.operands;
  const defaultTarget = defaultIsTrue ? whenTrue : whenFalse;
  const caseFor = (constant: Id, target: Id): number[] =>
    listsBoth || target !== defaultTarget ? [(module.definition(constant) as Instruction).operands[0], target] : [];
  edit.insertBefore(header.end, value(Op.Select, module.typeOf(trueId), freshId, condition, trueId, falseId));
  edit.rewrite(header.terminator, Op.Switch, [
    freshId,
    defaultTarget,
    ...caseFor(trueId, whenTrue),
    ...caseFor(falseId, whenFalse),
  ]);
}
