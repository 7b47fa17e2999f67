import { statement } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { drawTerminator } from '../../shared/calls/terminator-wrappers.ts';
import { allowDemotion, demotionHazard } from './demotion.ts';

const KILLS: readonly Op[] = [Op.Kill, Op.TerminateInvocation];

/**
 * Discards a fragment in another way: by OpTerminateInvocation for OpKill, by demotion and a return from the entry
 * point for either, or in a dead block by OpKill for OpTerminateInvocation.
 *
 * Meaning is preserved: OpKill may act as OpTerminateInvocation, though not the reverse, and a demoted invocation
 * that returns at once writes nothing and feeds no further derivative.
 */
export const replaceKill = defineTransformation({
  kind: 'replace_kill',
  summary: 'Discards a fragment in another way: by OpKill, OpTerminateInvocation or demotion.',
  weight: 2,
  freshIds: () => [],

  check({ module, facts }, { blockId, opcode }) {
    const block = module.block(blockId);
    if (!block || !KILLS.includes(block.terminator.opcode)) return refuse('block-does-not-kill');
    if (opcode === Op.DemoteToHelperInvocation) {
      return block.fn.isEntryPoint ? accept(block, demotionHazard(module)) : refuse('caller-would-go-on');
    }
    if (!KILLS.includes(opcode) || opcode === block.terminator.opcode) return refuse('wrong-opcode');
    return opcode === Op.Kill && !facts.isDead(block) ? refuse('kill-may-demote') : accept(block);
  },

  apply({ module, edit }, { terminator }, { opcode }) {
    if (opcode === Op.DemoteToHelperInvocation) {
      allowDemotion(edit);
      edit.insertBefore(terminator, statement(opcode));
    } else if (opcode === Op.TerminateInvocation && module.minorVersion < 6) {
      edit.requireExtension('SPV_KHR_terminate_invocation');
    }
    edit.rewrite(terminator, opcode === Op.DemoteToHelperInvocation ? Op.Return : opcode, []);
  },

  propose(proposer) {
    const { sites, choose } = proposer;
    const kill = sites.withOpcode(KILLS) ?? drawTerminator(proposer, [Op.Kill]);
    if (!kill) return undefined;
    const other = kill.opcode === Op.Kill ? Op.TerminateInvocation : Op.Kill;
    const demotes = kill.block.fn.isEntryPoint && choose.chance();
    return { blockId: kill.block.id, opcode: demotes ? Op.DemoteToHelperInvocation : other };
  },

  followUp: ({ recommend }, { blockId }) =>
    recommend(['wrap_early_terminator_in_function', 'merge_function_returns'], blockId),
});
