import type { TransformationAddFunction } from '../../../proto/messages.generated.ts';
import { checkFunction } from '../../../spirv/checker/check.ts';
import { idsTakenInTrialCopy, spendIdsOnTrialCopy } from '../../../spirv/debug/line-ids.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import { coreGrammar } from '../../../spirv/grammar.ts';
import { type Id, Instruction } from '../../../spirv/instruction.ts';
import { keepsLimits } from '../../../spirv/limits.ts';
import { isTerminator } from '../../../spirv/opcodes.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { INLINING, PROMISES } from '../../shared/calls/function-control.ts';
import { killOpcodesOf } from '../../shared/calls/terminator-wrappers.ts';
import { isMemoryObject } from '../../shared/pointers/pointers.ts';
import { wordsOfOperands } from '../../shared/values/message-operands.ts';
import { donate } from './donation/donate.ts';
import { simplerFunctions } from './donation/simplify.ts';
import { newCallTo } from './function-call.ts';
import { livesafetyHazard, makeLivesafe } from './livesafety.ts';

type Message = TransformationAddFunction;

/**
 * Adds a function that the message spells out. Either all its blocks are dead, or it is made livesafe: its loops
 * are limited, its indexes clamped, and it returns where it would kill. What its own memory holds is irrelevant.
 *
 * Meaning is preserved: nothing calls it yet.
 */
export const addFunction = defineTransformation({
  kind: 'add_function',
  summary: 'Adds a function from a donor module, as dead code or made safe to call anywhere.',
  weight: 2,
  freshIds: freshIdsOf,

  check(context, message) {
    const { module, validation } = context;
    if (!module.areFresh(freshIdsOf(message))) return refuse('id-in-use');
    if (!isLaidOutAsFunction(message)) return refuse('not-a-function');
    const taken = idsTakenInTrialCopy(module);
    return module.journal.trial(() => {
      const fn = insertFunction(context, message);
      if (checkFunction(fn, validation)) return refuse('invalid-function');
      if (!keepsLimits(module)) return refuse('passes-a-universal-limit');
      const foreign = foreignUseIn(fn);
      if (foreign) return refuse(foreign);
      const { revision } = fn;
      if (message.isLivesafe && !makeLivesafe(context, fn, message)) return refuse('cannot-be-made-livesafe');
      if (fn.revision !== revision && checkFunction(fn, validation)) return refuse('cannot-be-made-livesafe');
      if (taken.some((id) => module.definition(id))) return refuse('id-goes-to-a-debug-mark');
      return accept(undefined, message.isLivesafe && livesafetyHazard(context, fn));
    });
  },

  apply(context, _, message) {
    const { edit, facts } = context;
    spendIdsOnTrialCopy(edit);
    const fn = insertFunction(context, message);
    // The loop limiter is not among them: its value matters.
    for (const at of [...fn.parameters, ...fn.entry.body.toArray()])
      if (isMemoryObject(at)) facts.markPointeeIrrelevant(at.id);
    if (message.isLivesafe) {
      makeLivesafe(context, fn, message);
      facts.livesafeFunctions.add(fn.id);
    } else for (const block of fn.blocks) facts.markDead(block);
  },

  propose: donate,

  followUp(proposer, { instruction: [{ resultId }] }) {
    const callee = proposer.module.function(resultId) as SpirvFunction;
    for (let left = proposer.choose.between(1, 2); left > 0; left--) {
      const call = newCallTo(proposer, callee);
      if (call && proposer.take('function_call', call))
        proposer.recommend(
          ['inline_function', 'replace_irrelevant_id'],
          proposer.module.definition(call.freshId)?.block?.id,
        );
    }
  },

  simplify: simplerFunctions,
});

function freshIdsOf(message: Message): Id[] {
  const ids = message.instruction.map(({ resultId }) => resultId).filter((id) => id !== 0);
  if (!message.isLivesafe) return ids;
  ids.push(message.loopLimiterVariableId);
  for (const info of message.loopLimiterInfo) ids.push(info.loadId, info.incrementId, info.compareId, info.logicalOpId);
  for (const { compareAndSelectIds } of message.accessChainClampingInfo)
    for (const { first, second } of compareAndSelectIds) ids.push(first, second);
  return ids;
}

/** OpFunction, parameters, blocks that each end in their only terminator, and OpFunctionEnd. */
function isLaidOutAsFunction({ instruction: list }: Message): boolean {
  let previous = Op.Nop;
  let isInBlock = false;
  for (const [at, { opcode, resultTypeId, resultId, inputOperand }] of list.entries()) {
    const spec = coreGrammar.instruction(opcode);
    if (spec?.hasType !== (resultTypeId !== 0) || spec.hasResult !== (resultId !== 0)) return false;
    const isBare = opcode === Op.Label || opcode === Op.FunctionEnd;
    if ((opcode === Op.Function) !== (at === 0) || (opcode === Op.FunctionEnd) !== (at === list.length - 1))
      return false;
    if (isInBlock === (isBare || opcode === Op.Function || opcode === Op.FunctionParameter)) return false;
    if (isBare && inputOperand.some(({ operandData }) => operandData.length > 0)) return false;
    if (opcode === Op.FunctionParameter && isTerminator(previous)) return false;
    if (opcode === Op.FunctionEnd) return isTerminator(previous);
    isInBlock = opcode === Op.Label || (isInBlock && !isTerminator(opcode));
    previous = opcode;
  }
  return false;
}

function insertFunction({ edit }: Context, message: Message): SpirvFunction {
  const [definition, ...rest] = message.instruction
    .slice(0, -1)
    .map(
      ({ opcode, resultTypeId, resultId, inputOperand }) =>
        new Instruction(opcode, resultTypeId, resultId, wordsOfOperands(inputOperand)),
    );
  const fn = edit.insertFunction(definition);
  let list = fn.header;
  let lines: Instruction[] | undefined;
  for (const instruction of rest) {
    const { opcode, id } = instruction;
    if (opcode === Op.Label) list = edit.appendBlock(fn, id).body;
    else if (opcode === Op.Line || opcode === Op.NoLine) lines = [...(lines ?? []), instruction];
    else {
      instruction.lines = lines;
      lines = undefined;
      edit.insert(list, instruction);
    }
  }
  return fn;
}

/** What the structural checker leaves open: whom the function calls, and what needs a capability. */
function foreignUseIn(fn: SpirvFunction): string | undefined {
  const { module } = fn;
  if (fn.definition.operands[0] & ~(INLINING | PROMISES)) return 'needs-a-capability';
  for (const { body } of fn.blocks) {
    for (let at = body.first; at; at = at.next) {
      const callee = at.opcode === Op.FunctionCall ? module.function(at.operands[0]) : undefined;
      if (callee && (callee === fn || callee.isEntryPoint)) return 'wrong-callee';
      if ((at.opcode === Op.Kill || at.opcode === Op.TerminateInvocation) && !killOpcodesOf(module).includes(at.opcode))
        return 'needs-a-capability';
    }
  }
  return undefined;
}
