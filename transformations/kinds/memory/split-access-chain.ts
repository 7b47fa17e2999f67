import { value } from '../../../spirv/build.ts';
import { decorationValue } from '../../../spirv/decorations.ts';
import { Decoration, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { elementTypeOf, findPointerType, storageClassOf, vectorAlignmentOf } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { drawOrMake } from '../../shared/pointers/pointer-sites.ts';
import { hasOnlyRelaxedPrecision } from '../../shared/values/value-decorations.ts';
import { chainDefining, typeAlong } from './chains.ts';

const CHAINS = [Op.AccessChain, Op.InBoundsAccessChain];

/** Gives the first indexes of an access chain, which may be none or all of them, to a new chain that it starts from. */
export const splitAccessChain = defineTransformation({
  kind: 'split_access_chain',
  summary: 'Cuts an access chain in two.',
  weight: 4,
  freshIds: freshIdOf,

  check({ module }, { chainId, headLength, freshId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const chain = chainDefining(module, chainId);
    if (!chain || headLength >= chain.operands.length) return refuse('no-such-chain');
    if (!hasOnlyRelaxedPrecision(module, chainId)) return refuse('chain-is-decorated');
    const storageClass = storageClassOf(module, chain.typeId) as StorageClass;
    const pointee = typeAlong(module, chain, headLength);
    if (storageClass === StorageClass.PhysicalStorageBuffer && needsRowMajor(module, pointee))
      return refuse('array-needs-its-row-major-member');
    const type = findPointerType(module, storageClass, pointee);
    return type ? accept({ chain, type }) : refuse('no-pointer-type');
  },

  apply({ edit }, { chain, type }, { headLength, freshId }) {
    const { opcode, operands } = chain;
    edit.insertBefore(chain, value(opcode, type, freshId, ...operands.slice(0, headLength + 1)));
    edit.setOperands(chain, [freshId, ...operands.slice(headLength + 1)]);
  },

  propose(proposer) {
    const { module, sites, supply, choose, fresh } = proposer;
    const suits = ({ id }: Instruction): boolean => hasOnlyRelaxedPrecision(module, id);
    const long = choose.chance(0.8) && sites.withOpcode(CHAINS, (at) => at.operands.length > 2 && suits(at));
    const chain = long || drawOrMake(proposer, CHAINS, suits, ['pack_variables']);
    if (!chain) return undefined;
    const { length } = chain.operands;
    const headLength = long ? choose.between(1, length - 2) : choose.below(length);
    supply.pointerType(storageClassOf(module, chain.typeId) as StorageClass, typeAlong(module, chain, headLength));
    return { chainId: chain.id, headLength, freshId: fresh() };
  },
});

/** spirv-val checks what a physical pointer leads to by itself, and so takes an array's matrices to be column-major. */
function needsRowMajor(module: Module, type: Id): boolean {
  const strides: number[] = [];
  let element = type;
  while ([Op.TypeArray, Op.TypeRuntimeArray].includes(module.opcodeOf(element))) {
    strides.push(decorationValue(module, element, Decoration.ArrayStride) ?? 0);
    element = elementTypeOf(module, element, 0);
  }
  if (module.opcodeOf(element) !== Op.TypeMatrix) return false;
  const alignment = vectorAlignmentOf(module, elementTypeOf(module, element, 0));
  return strides.some((stride) => stride % alignment !== 0);
}
