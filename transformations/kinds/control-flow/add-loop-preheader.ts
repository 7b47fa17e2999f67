import type { Block } from '../../../spirv/block.ts';
import { branch, value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { isBranch, isMerge } from '../../../spirv/opcodes.ts';
import { edgeCountInto } from '../../compat/graph-readings.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { switchNaming } from '../../shared/graph/branch-rules.ts';
import { reconvergesMaximally } from '../../shared/graph/convergence.ts';
import { preheaderFor } from '../../shared/graph/enabling-steps.ts';
import { phiValueFrom } from '../../shared/graph/phi-values.ts';

/**
 * Puts a new block in front of a loop header. It takes over every edge from outside the loop, and the header's
 * role as a merge block or continue target. Where several edges meet in it, new OpPhis merge their values.
 *
 * Meaning is preserved: the new block only passes control and values on.
 */
export const addLoopPreheader = defineTransformation({
  kind: 'add_loop_preheader',
  summary: 'Adds a block through which a loop is entered.',
  weight: 2,
  freshIds: ({ freshId, phiId }) => [freshId, ...phiId],

  check({ module }, { loopHeaderBlock, freshId, phiId }) {
    const header = module.block(loopHeaderBlock);
    if (!header?.isLoopHeader) return refuse('not-a-loop-header');
    const { predecessors } = header;
    const latches = predecessors.filter((block) => isInside(header, block));
    if (latches.length !== 1 || predecessors.length < 2) return refuse('loop-is-not-entered-and-repeated');
    const phiCount = edgeCountInto(header) > 2 ? header.phis.length : 0;
    if (phiId.length < phiCount) return refuse('too-few-ids');
    if (!module.areFresh([freshId, ...phiId.slice(0, phiCount)])) return refuse('id-in-use');
    const mayJoin = header.isMergeOrContinueTarget || switchNaming(header) || !reconvergesMaximally(module);
    return predecessors.length > 2 && !mayJoin ? refuse('join-is-not-a-merge') : accept({ header, latch: latches[0] });
  },

  apply({ module, edit }, { header, latch }, { freshId, phiId }) {
    const entrances = module
      .usersOf(header.id)
      .filter(({ opcode, block }) => (isBranch(opcode) || isMerge(opcode)) && !isInside(header, block as Block));
    for (const user of entrances) edit.renameOperands(user, (id) => (id === header.id ? freshId : id));
    const preheader = edit.insertBlockBefore(header, freshId);
    for (const [at, phi] of header.phis.entries()) {
      const { operands } = phi;
      if (operands.length === 4) edit.setOperand(phi, operands[1] === latch.id ? 3 : 1, freshId);
      else {
        const outer = operands.filter((_, slot) => operands[slot | 1] !== latch.id);
        edit.append(preheader, value(Op.Phi, phi.typeId, phiId[at], ...outer));
        edit.setOperands(phi, [phiId[at], freshId, phiValueFrom(phi, latch.id), latch.id]);
      }
    }
    edit.append(preheader, branch(header.id));
  },

  propose({ module, sites, enable, fresh }) {
    const header =
      sites.withOpcode([Op.LoopMerge], ({ block }) => block.isReachable)?.block ??
      module.block(enable('wrap_region_in_loop')?.freshHeaderId ?? 0);
    return header && preheaderFor(header, fresh);
  },
});

function isInside(header: Block, block: Block): boolean {
  return block === header || header.dominates(block);
}
