import { Op } from '../../../spirv/enums.generated.ts';
import { MAX_INDEXES } from '../../../spirv/limits.ts';
import type { Module } from '../../../spirv/module.ts';
import { derivesPointer } from '../../../spirv/opcodes.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { type Placed, placedDefinition } from '../../engine/descriptors.ts';
import { drawOrMake } from '../../shared/pointers/pointer-sites.ts';
import { hasOnlyRelaxedPrecision } from '../../shared/values/value-decorations.ts';
import { chainDefining } from './chains.ts';

/** Makes a chain that starts from another chain, or from a copy, start where that one does and repeat its indexes. */
export const joinAccessChains = defineTransformation({
  kind: 'join_access_chains',
  summary: 'Folds into an access chain the one that it starts from.',
  weight: 2,
  freshIds: () => [],

  check({ module }, { chainId }) {
    const chain = chainDefining(module, chainId);
    const head = chain && headOf(module, chain);
    return chain && head ? accept({ chain, head }) : refuse('nothing-to-join');
  },

  apply({ edit }, { chain, head }) {
    const opcode = head.opcode === Op.AccessChain ? Op.AccessChain : chain.opcode;
    edit.rewrite(chain, opcode, [...head.operands, ...chain.operands.slice(1)]);
  },

  propose(proposer) {
    const suits = (chain: Placed): unknown => headOf(proposer.module, chain);
    const chain = drawOrMake(proposer, [Op.AccessChain, Op.InBoundsAccessChain], suits, ['split_access_chain']);
    return chain && { chainId: chain.id };
  },
});

function headOf(module: Module, chain: Placed): Placed | undefined {
  const head = placedDefinition(module, chain.operands[0]);
  if (!head || !derivesPointer(head.opcode) || !chain.block.isReachable) return undefined;
  const fits = head.operands.length + chain.operands.length - 2 <= MAX_INDEXES;
  return fits && hasOnlyRelaxedPrecision(module, head.id) ? head : undefined;
}
