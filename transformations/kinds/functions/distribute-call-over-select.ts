import { branch, branchIf, selectionMerge, value } from '../../../spirv/build.ts';
import { Effect, effectsOfCalling } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import { isSelectableType, selectsComposites } from '../../../spirv/select-rules.ts';
import { componentCountOf, isPlainData, isPointerType } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse, type Verdict } from '../../engine/contract.ts';
import type { Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { returnsVoid } from '../../shared/calls/signature.ts';
import { isSurelyDefined } from '../../shared/values/defined-values.ts';
import { isLegalArgument } from './arguments.ts';
import { closeGap, gapRefusal, IDS_FOR_GAP, openGap, sampledImagesBefore } from './call-gap.ts';
import { calleeOf, callOf } from './call-sites.ts';
import { FreshIds, idRefusal, idsIn } from './fresh-ids.ts';
import { canAffordCall } from './growth.ts';
import { mayBranchOnUndefined, speculationRefusal } from './speculation.ts';

interface Distribution {
  readonly call: Placed;
  readonly callee: SpirvFunction;
  readonly slot: number;
  readonly select: Instruction;
  readonly usesBranch: boolean;
}

/**
 * Turns `f(select(c, a, b))` into `select(c, f(a), f(b))`, or into a branch on `c` with a call in each arm and an OpPhi.
 *
 * Meaning is preserved: with a branch, the one call that runs is the old one, and the callee does not care who runs it
 * together. With a select, the other call runs too, but the callee has no effect and is defined for any argument.
 */
export const distributeCallOverSelect = defineTransformation({
  kind: 'distribute_call_over_select',
  summary: 'Turns f(select(c, a, b)) into select(c, f(a), f(b)), or into a branch and an OpPhi.',
  weight: 4,
  freshIds: idsIn,

  check(context, message) {
    const call = callOf(context.module, message.functionCallId);
    if (!call) return refuse('no-such-call');
    const verdict = checkDistribution(context, call, message.argumentIndex + 1, message.usesBranch);
    const refusal = verdict.refusal ?? idRefusal(context, message, idsFor(context, verdict.plan));
    return refusal ? refuse(refusal) : verdict;
  },

  apply(context, distribution, message) {
    const { module, edit } = context;
    const { call, callee, slot, select, usesBranch } = distribution;
    const ids = new FreshIds(context, message);
    const calls = select.operands.slice(1).map((operand) => {
      const copy = call.copy(ids.spare());
      copy.operands = call.operands.with(slot, operand);
      edit.copyDecorations(call.id, copy.id);
      return copy;
    });
    if (usesBranch) branchBetween(context, ids, distribution, calls);
    else selectBetween(context, ids, distribution, calls);
    if (returnsVoid(callee)) edit.removeNamesAndDecorations(call.id);
    if (!module.usersOf(select.id).some(({ block }) => block)) edit.erase(select);
  },

  propose(proposer) {
    const { module, choose, enable } = proposer;
    let distribution = drawDistribution(proposer);
    if (!distribution) {
      const made = enable('select_argument');
      const call = made && callOf(module, made.functionCallId);
      distribution = made && call && eitherForm(proposer, call, made.argumentIndex + 1, choose.chance(0.3));
    }
    return (
      distribution && {
        functionCallId: distribution.call.id,
        argumentIndex: distribution.slot - 1,
        usesBranch: distribution.usesBranch,
        spareId: times(idsFor(proposer.context, distribution), proposer.fresh),
      }
    );
  },

  followUp({ module, recommend }, { spareId }) {
    recommend(['inline_function', 'clone_function'], module.definition(spareId[0])?.block?.id);
  },
});

function checkDistribution(context: Context, call: Placed, slot: number, usesBranch: boolean): Verdict<Distribution> {
  const { module } = context;
  const select = module.definition(call.operands[slot] ?? 0);
  if (select?.opcode !== Op.Select) return refuse('argument-is-no-select');
  const [condition, ...operands] = select.operands.map((id) => module.definition(id) as Instruction);
  if (module.opcodeOf(condition.typeId) !== Op.TypeBool) return refuse('condition-is-a-vector');
  if (!operands.every((operand) => isLegalArgument(context, operand))) return refuse('operand-cannot-be-passed');
  const callee = calleeOf(module, call);
  const refusal = usesBranch
    ? branchFormRefusal(context, call, callee, condition)
    : selectFormRefusal(context, callee, operands);
  if (refusal) return refuse(refusal);
  const distribution = { call, callee, slot, select, usesBranch };
  return accept(distribution, hazardOf(context, distribution));
}

/** A select may take undefined values, while a branch on one may do anything. */
function hazardOf(
  { module, facts }: Context,
  { call, callee, slot, select, usesBranch }: Distribution,
): string | false {
  if (facts.isDead(call.block)) return false;
  const [condition, ...choices] = select.operands;
  if (usesBranch) return !isSurelyDefined(module, condition) && 'condition-may-be-undefined';
  const passed = call.operands.toSpliced(slot, 1, ...choices).slice(1);
  return choices[0] !== choices[1] && mayBranchOnUndefined(callee, passed, call) && 'callee-may-be-undefined';
}

function branchFormRefusal(
  { module }: Context,
  call: Placed,
  callee: SpirvFunction,
  condition: Instruction,
): string | undefined {
  if (effectsOfCalling(callee) & Effect.Convergent) return 'callee-is-convergent';
  const isUndef = (id: Id): boolean => module.opcodeOf(id) === Op.Undef;
  if (isUndef(condition.id) || condition.idSlots.some((slot) => isUndef(condition.operands[slot])))
    return 'condition-is-undefined';
  const isResultUsed = module.usersOf(call.id).some(({ block }) => block);
  if (returnsVoid(callee) ? isResultUsed : !isPlainData(module, callee.returnType)) return 'result-cannot-pass-a-phi';
  return gapRefusal(call.block);
}

function selectFormRefusal(
  context: Context,
  callee: SpirvFunction,
  operands: readonly Instruction[],
): string | undefined {
  const { module } = context;
  const { returnType } = callee;
  if (!isPlainData(module, returnType) || !isSelectableType(module, returnType)) return 'result-cannot-be-selected';
  // The operand that is not chosen need not be defined, nor point anywhere.
  if (operands.some(({ opcode, typeId }) => opcode === Op.Undef || isPointerType(module, typeId)))
    return 'callee-may-be-undefined';
  return speculationRefusal(context, callee);
}

function idsFor({ module }: Context, { call, usesBranch }: Distribution): number {
  if (!usesBranch) return 4;
  // Two calls, two arms and the gap; and a copy of a sampled image for each user, of which the call becomes two.
  return sampledImagesBefore(call).reduce((count, { id }) => count + module.usersOf(id).length + 1, 4 + IDS_FOR_GAP);
}

function selectBetween(
  { module, edit }: Context,
  ids: FreshIds,
  { call, select }: Distribution,
  calls: readonly Instruction[],
): void {
  let [condition] = select.operands;
  for (const copy of calls) edit.insertBefore(call, copy);
  const count = componentCountOf(module, call.typeId);
  if (count > 1 && !selectsComposites(module)) {
    const type = ids.global(Op.TypeVector, 0, [module.typeOf(condition), count]);
    const splat = value(Op.CompositeConstruct, type, ids.spare(), ...times(count, () => select.operands[0]));
    condition = edit.insertBefore(call, splat).id;
  }
  edit.rewrite(call, Op.Select, [condition, calls[0].id, calls[1].id]);
}

function branchBetween(
  context: Context,
  ids: FreshIds,
  { call, callee, select }: Distribution,
  calls: readonly Instruction[],
): void {
  const { edit } = context;
  const gap = openGap(context, call, ids.spare);
  const arms = calls.map((copy) => {
    const arm = edit.insertBlockBefore(gap.after, ids.spare());
    edit.append(arm, copy);
    edit.append(arm, branch(gap.after.id));
    return arm.id;
  });
  edit.append(gap.before, selectionMerge(gap.after.id));
  edit.append(gap.before, branchIf(select.operands[0], arms[0], arms[1]));
  if (!returnsVoid(callee))
    edit.prepend(gap.after, value(Op.Phi, call.typeId, call.id, calls[0].id, arms[0], calls[1].id, arms[1]));
  closeGap(context, gap, ids.spare);
}

function eitherForm(
  { context }: Proposer,
  call: Placed,
  slot: number,
  prefersBranch: boolean,
): Distribution | undefined {
  const soundForm = (usesBranch: boolean): Distribution | undefined => {
    const { plan, hazard } = checkDistribution(context, call, slot, usesBranch);
    return hazard ? undefined : plan;
  };
  const found = soundForm(prefersBranch) ?? soundForm(!prefersBranch);
  return found && canAffordCall(call.block.fn, found.callee) ? found : undefined;
}

function drawDistribution(proposer: Proposer): Distribution | undefined {
  const { module, sites, choose } = proposer;
  let found: Distribution | undefined;
  sites.withOpcode([Op.Select], ({ id }) => {
    const call = choose.find(module.usersOf(id), ({ opcode }) => opcode === Op.FunctionCall);
    found = call && eitherForm(proposer, call as Placed, call.operands.indexOf(id), choose.chance(0.3));
    return found;
  });
  return found;
}
