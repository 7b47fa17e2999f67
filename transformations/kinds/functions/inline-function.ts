import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { pairsFor } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { holdsFunctionDefinition } from '../../shared/calls/debug-instructions.ts';
import { idsDefinedIn, sizeOfBlocks } from '../../shared/graph/block-copies.ts';
import { splitAt } from '../../shared/graph/enabling-steps.ts';
import { wouldGiveNegativeIndex } from '../../shared/values/replaceable-uses.ts';
import { sampledImagesBefore } from './call-gap.ts';
import { calleeOf, callOf, drawCall } from './call-sites.ts';
import { constructsLeftBy } from './early-returns.ts';
import { FreshIds, idsIn } from './fresh-ids.ts';
import {
  calleeRefusal,
  fixedIdCount,
  generalInliningRefusal,
  hasOneFinalReturn,
  inlineGenerally,
} from './general-inlining.ts';
import {
  checkPlainInlining,
  type Inlining,
  inlinePlainly,
  plainInliningHazard,
  suitsPlainInlining,
} from './plain-inlining.ts';
import { returningBlocksOf } from './return-paths.ts';

/**
 * Replaces a call by a copy of the callee's body. The plain form is spirv-fuzz's. The general form also takes calls
 * in the middle of a block or in a loop header, and callees that return early, kill or hold OpUnreachable.
 *
 * Meaning is preserved: the copy runs on the call's arguments, and each return goes on to what followed the call.
 */
export const inlineFunction = defineTransformation({
  kind: 'inline_function',
  summary: "Replaces a call by a copy of the callee's body.",
  weight: 6,
  freshIds: idsIn,

  check(context, message) {
    const { module } = context;
    const call = callOf(module, message.functionCallId);
    if (!call) return refuse('no-such-call');
    const inlining = { call, callee: calleeOf(module, call) };
    const refusal = basicRefusal(inlining);
    if (refusal) return refuse(refusal);
    const getsNegativeIndex = inlining.callee.parameters.some(({ id }, at) =>
      wouldGiveNegativeIndex(module, id, call.operands[at + 1]),
    );
    if (getsNegativeIndex) return refuse('negative-constant-index');
    if (!message.isGeneral) return checkPlainInlining(context, inlining, message);
    const generalRefusal = generalInliningRefusal(context, inlining, message);
    return generalRefusal ? refuse(generalRefusal) : accept(inlining);
  },

  apply(context, inlining, message) {
    if (message.isGeneral)
      inlineGenerally(context, inlining, new FreshIds(context, message), message.switchSelectorId ?? 0);
    else inlinePlainly(context, inlining, message);
  },

  propose(proposer) {
    const { module, choose, supply, portable, room, fresh } = proposer;
    const call = drawCall(proposer, (at) => {
      const candidate = { call: at, callee: calleeOf(module, at) };
      if (basicRefusal(candidate) || sizeOfBlocks(candidate.callee.blocks) > room()) return false;
      return portable ? isSoundlyPlain(candidate) : !calleeRefusal(candidate);
    });
    if (!call) return undefined;
    const callee = calleeOf(module, call);
    const inlining = { call, callee };
    const originals = idsDefinedIn(callee.blocks);
    if (portable || (choose.chance(0.2) && isSoundlyPlain(inlining))) {
      const endsBlock = call.next?.opcode === Op.Branch && call.block.successors[0].index === call.block.index + 1;
      if (!endsBlock) splitAt(proposer, call.next as Instruction);
      return { functionCallId: call.id, resultIdMap: pairsFor(originals.slice(1), fresh) };
    }
    const usesSwitch = !hasOneFinalReturn(callee) && choose.chance();
    const switchSelectorId = usesSwitch ? supply.integer(choose.below(2)) : 0;
    return {
      functionCallId: call.id,
      resultIdMap: pairsFor(originals, fresh),
      isGeneral: true,
      spareId: sparesFor(proposer, inlining, usesSwitch),
      switchSelectorId,
    };
  },

  *simplify(message) {
    if (message.switchSelectorId) yield { ...message, switchSelectorId: 0 };
  },
});

function basicRefusal({ call, callee }: Inlining): string | undefined {
  const { module, blocks, parameters } = callee;
  if (blocks.length === 0) return 'callee-has-no-body';
  if (callee === call.block.fn) return 'recursive-call';
  if (module.hasUnknownOpcodes) return 'unknown-opcodes';
  // Before legalization, an argument's type need only resemble its parameter's.
  const typesMatch = parameters.every(({ typeId }, at) => module.typeOf(call.operands[at + 1]) === typeId);
  return typesMatch ? undefined : 'argument-has-another-type';
}

function isSoundlyPlain(inlining: Inlining): boolean {
  const { call, callee } = inlining;
  return (
    !call.block.isLoopHeader &&
    suitsPlainInlining(inlining) &&
    !plainInliningHazard(inlining) &&
    !holdsFunctionDefinition(callee.entry)
  );
}

/** A guess that is nearly always enough. */
function sparesFor(proposer: Proposer, { call, callee }: Inlining, usesSwitch: boolean): number[] {
  const relays = constructsLeftBy(returningBlocksOf(callee), usesSwitch).length;
  return times(fixedIdCount(callee) + 16 * relays + 2 * sampledImagesBefore(call).length, proposer.fresh);
}
