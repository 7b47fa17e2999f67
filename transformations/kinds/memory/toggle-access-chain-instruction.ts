import { isProvedInBounds } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { isOwnClass, storageClassOf } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed } from '../../engine/descriptors.ts';
import { drawOrMake } from '../../shared/pointers/pointer-sites.ts';

/**
 * Turns OpAccessChain into OpInBoundsAccessChain, or back. They differ only by a
 * promise, which is always safe to drop, and is made only where it is known to hold.
 */
export const toggleAccessChainInstruction = defineTransformation({
  kind: 'toggle_access_chain_instruction',
  summary: 'Swaps OpAccessChain and OpInBoundsAccessChain.',
  weight: 3,
  freshIds: () => [],

  check(context, { instructionDescriptor }) {
    const chain = locate(context.module, instructionDescriptor);
    if (!chain || !isAccessChain(chain.opcode)) return refuse('not-an-access-chain');
    return accept(chain, !isSafe(context, chain) && 'bounds-not-proved');
  },

  apply({ edit }, chain) {
    edit.rewrite(chain, chain.opcode === Op.AccessChain ? Op.InBoundsAccessChain : Op.AccessChain, chain.operands);
  },

  propose(proposer) {
    const suits = (chain: Placed): boolean => isSafe(proposer.context, chain);
    const chain = drawOrMake(proposer, [Op.AccessChain, Op.InBoundsAccessChain], suits, ['access_chain']);
    return chain && { instructionDescriptor: descriptorOf(chain) };
  },
});

/** Robust access may cover a stray index into a buffer, but in a shader's own variables one is undefined already. */
function isSafe({ module, facts }: Context, chain: Placed): boolean {
  return (
    chain.opcode === Op.InBoundsAccessChain ||
    facts.isDead(chain.block) ||
    isProvedInBounds(module, chain) ||
    (module.isShader && isOwnClass(storageClassOf(module, chain.typeId)))
  );
}
