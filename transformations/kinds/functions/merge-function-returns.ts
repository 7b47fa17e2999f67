import type { ReturnMergingInfo, TransformationMergeFunctionReturns } from '../../../proto/messages.generated.ts';
import { firstInsertionPoint } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { branch, loopMerge, statement, value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import { isPlainData } from '../../../spirv/types.ts';
import { findBoolConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { returnsVoid } from '../../shared/calls/signature.ts';
import { splitAt } from '../../shared/graph/enabling-steps.ts';
import {
  type LoopExit,
  placeholdersFor,
  returningBlocksOf,
  returnPathsOf,
  returnValuePlaceholder,
  skipsAnnotatedId,
  strandsValues,
  suitsPhiType,
} from './return-paths.ts';

type Message = TransformationMergeFunctionReturns;

interface LoopOnReturnPath extends LoopExit {
  readonly info: ReturnMergingInfo | undefined;
  /** What each OpPhi of the merge block takes from a new predecessor. */
  readonly placeholders: readonly Id[];
}

/** What a block hands on when it leaves on the way to the return. */
interface ReturnState {
  readonly result: Id;
  readonly isReturning: Id;
}

/**
 * Leaves a function with one reachable return. The body goes inside a loop that runs once, and each return breaks
 * out of the loops around it one at a time, with OpPhis that carry the result and a flag.
 *
 * Meaning is preserved: a returning path passes only through merge blocks that hold nothing but OpPhis.
 */
export const mergeFunctionReturns = defineTransformation({
  kind: 'merge_function_returns',
  summary: 'Turns the returns of a function into breaks toward one return.',
  weight: 3,
  freshIds: (message) => [
    ...labelsOf(message),
    message.returnValId,
    ...flatMapped(message.returnMergingInfo, ({ isReturningId, maybeReturnValId }) => [
      isReturningId,
      maybeReturnValId,
    ]),
  ],

  check(context, message) {
    const { module, facts, overflow } = context;
    const fn = module.function(message.functionId);
    if (fn?.blocks[0]?.terminator.opcode !== Op.Branch) return refuse('entry-does-not-end-in-branch');
    const [yes, no] = [findBoolConstant(context, true), findBoolConstant(context, false)];
    if (!yes || !no) return refuse('no-boolean-constants');
    const isVoid = returnsVoid(fn);
    if (!isVoid && !suitsPhiType(context, fn.returnType)) return refuse('result-cannot-pass-a-phi');
    const fresh = isVoid ? labelsOf(message) : [...labelsOf(message), message.returnValId];
    const { returns, exits } = returnPathsOf(fn);
    const stages: LoopOnReturnPath[] = [];
    let hazard: string | undefined;
    for (const exit of exits) {
      const { merge } = exit;
      const { phis } = merge;
      if (merge.terminator.opcode !== Op.Branch || merge.body.size > phis.length + 1)
        return refuse('merge-block-does-work');
      if (!merge.isReachable || strandsValues(exit)) return refuse('breaks-dominance');
      const info = message.returnMergingInfo.find(({ mergeBlockId }) => mergeBlockId === merge.id);
      if (!info && !overflow.available) return refuse('too-few-ids');
      if (info) fresh.push(info.isReturningId, ...(isVoid ? [] : [info.maybeReturnValId]));
      const placeholders = placeholdersFor(exit, info?.opphiToSuitableId ?? []);
      if (!placeholders) return refuse('wrong-placeholder');
      // The block now runs on returning paths too, where its OpPhis hold placeholders.
      if (facts.isDead(merge) || phis.some(({ id }) => facts.synonyms.mentions(id))) hazard = 'falsifies-facts';
      stages.push({ info, placeholders, ...exit });
    }
    if (!module.areFresh(fresh)) return refuse('id-in-use');
    const needsAnyResult = !isVoid && stages.length > 0;
    const anyResult = needsAnyResult ? returnValuePlaceholder(fn, message.anyReturnableValId) : 0;
    if (needsAnyResult && !anyResult) return refuse('wrong-placeholder');
    return accept({ fn, returns, stages, yes, running: { result: anyResult, isReturning: no } }, hazard);
  },

  apply(context, { fn, returns, stages, yes, running }, message) {
    const { edit } = context;
    const handed = new Map<Block, ReturnState>();
    const nextStop = new Map(
      flatMapped(stages, ({ merge, arrivals }) => arrivals.map((from) => [from, merge.id] as const)),
    );
    const oldPredecessors = stages.map(({ merge }) => merge.predecessors.sort(byId));
    const targetOf = (block: Block): Id => nextStop.get(block) ?? message.outerReturnId;
    for (const block of returns) {
      handed.set(block, { result: block.terminator.operands[0], isReturning: yes });
      edit.rewrite(block.terminator, Op.Branch, [targetOf(block)]);
    }
    for (const [at, stage] of stages.entries()) {
      const { merge } = stage;
      const own = addPhis(
        context,
        stage,
        oldPredecessors[at],
        (from) => (stage.arrivals.includes(from) && handed.get(from)) || running,
      );
      handed.set(merge, own);
      const [next] = merge.terminator.operands;
      if (next !== targetOf(merge))
        edit.rewrite(merge.terminator, Op.BranchConditional, [own.isReturning, targetOf(merge), next]);
    }
    const last = [...handed].filter(([block]) => !nextStop.has(block)).sort(([a], [b]) => byId(a, b));
    wrapBody(
      context,
      fn,
      flatMapped(last, ([{ id }, { result }]) => [result, id]),
      message,
    );
  },

  propose(proposer) {
    const { module, sites, supply, choose, fresh } = proposer;
    const canMerge = (fn: SpirvFunction): boolean =>
      (returnsVoid(fn) || isPlainData(module, fn.returnType)) && fn.blocks.length < 400;
    const fn =
      sites.function((at) => canMerge(at) && returnsEarly(at)) ??
      (choose.chance(0.3) ? sites.function(canMerge) : undefined);
    if (!fn || !prepare(proposer, fn)) return undefined;
    const { exits } = returnPathsOf(fn);
    if (proposer.portable && exits.some(skipsAnnotatedId)) return undefined;
    const isVoid = returnsVoid(fn);
    return {
      functionId: fn.id,
      outerHeaderId: fresh(),
      unreachableContinueId: fresh(),
      outerReturnId: fresh(),
      returnValId: isVoid ? 0 : fresh(),
      anyReturnableValId: isVoid || exits.length === 0 ? 0 : supply.zero(fn.returnType, true),
      returnMergingInfo: exits.map(({ merge }) => ({
        mergeBlockId: merge.id,
        isReturningId: fresh(),
        maybeReturnValId: isVoid ? 0 : fresh(),
        opphiToSuitableId: merge.phis.map(({ id, typeId }) => ({ first: id, second: supply.zero(typeId, true) })),
      })),
    };
  },

  followUp({ module, recommend }, { functionId }) {
    recommend(['inline_function'], module.function(functionId)?.calls[0]?.block?.id);
  },
});

function returnsEarly(fn: SpirvFunction): boolean {
  const returns = returningBlocksOf(fn);
  return returns.length > 1 && returns.filter((block) => block.isReachable).length > 1;
}

function labelsOf({ outerHeaderId, unreachableContinueId, outerReturnId }: Message): Id[] {
  return [outerHeaderId, unreachableContinueId, outerReturnId];
}

function byId(a: Block, b: Block): number {
  return a.id - b.id;
}

function addPhis(
  context: Context,
  stage: LoopOnReturnPath,
  old: readonly Block[],
  handedBy: (from: Block) => ReturnState,
): ReturnState {
  const { module, edit, overflow } = context;
  const { merge, arrivals, info, placeholders } = stage;
  const isVoid = returnsVoid(merge.fn);
  const isReturning = info?.isReturningId ?? overflow.take();
  const result = isVoid ? 0 : (info?.maybeReturnValId ?? overflow.take());
  const newcomers = arrivals.filter((from) => !old.includes(from));
  for (const [at, phi] of merge.phis.entries())
    edit.appendOperands(phi, ...flatMapped(newcomers, ({ id }) => [placeholders[at], id]));
  const parents = [...arrivals, ...old.filter((from) => !arrivals.includes(from))];
  const pairs = (part: keyof ReturnState): Id[] => flatMapped(parents, (from) => [handedBy(from)[part], from.id]);
  if (!isVoid) edit.prepend(merge, value(Op.Phi, merge.fn.returnType, result, ...pairs('result')));
  const flags = pairs('isReturning');
  edit.prepend(merge, value(Op.Phi, module.typeOf(flags[0]), isReturning, ...flags));
  return { result, isReturning };
}

function wrapBody({ edit }: Context, fn: SpirvFunction, results: readonly Id[], message: Message): void {
  const { entry } = fn;
  const [body] = entry.successors;
  const header = edit.insertBlockAfter(entry, message.outerHeaderId);
  edit.append(header, loopMerge(message.outerReturnId, message.unreachableContinueId));
  edit.append(header, branch(body.id));
  edit.setOperand(entry.terminator, 0, header.id);
  edit.renamePhiParent(body, entry.id, header.id);
  const exit = edit.appendBlock(fn, message.outerReturnId);
  if (!returnsVoid(fn)) edit.append(exit, value(Op.Phi, fn.returnType, message.returnValId, ...results));
  edit.append(exit, returnsVoid(fn) ? statement(Op.Return) : statement(Op.ReturnValue, message.returnValId));
  edit.append(edit.appendBlock(fn, message.unreachableContinueId), branch(header.id));
}

/** Cuts the entry block and the merge blocks into the shapes that the step wants, unless it is bound to be refused. */
function prepare(proposer: Proposer, fn: SpirvFunction): boolean {
  const { exits } = returnPathsOf(fn);
  if (exits.some((exit) => exit.merge.isLoopHeader || !exit.merge.isReachable || strandsValues(exit))) return false;
  for (const { merge } of exits) {
    const cut = firstInsertionPoint(merge);
    if (cut.opcode !== Op.Branch && !splitAt(proposer, cut)) return false;
  }
  if (fn.entry.terminator.opcode !== Op.Branch && !splitAt(proposer, fn.entry.end)) return false;
  return proposer.supply.bool(true) !== 0 && proposer.supply.bool(false) !== 0;
}
