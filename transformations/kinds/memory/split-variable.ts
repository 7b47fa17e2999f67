import { variable } from '../../../spirv/build.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { isLocalData, pointeeOf } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import type { Placed } from '../../engine/descriptors.ts';
import { drawOrMake } from '../../shared/pointers/pointer-sites.ts';
import { literalIndex } from './chains.ts';
import { elementTypesOf, findPointerTypes, hasFreshIds } from './elements.ts';
import { splitAccessMessage } from './split-memory-access.ts';
import { codeUsing, derivedPointers, isAccess, localVariable } from './variable-uses.ts';

const MAX_WHOLE_ACCESSES = 4;

/**
 * Replaces a local composite variable by one variable for each element. Every use is an access
 * chain whose first index is a constant, and now starts from that element's variable instead.
 */
export const splitVariable = defineTransformation({
  kind: 'split_variable',
  summary: 'Replaces a composite variable by one variable for each element.',
  weight: 3,
  freshIds: ({ freshIds }) => freshIds,

  check({ module }, { variableId, freshIds }) {
    const local = localVariable(module, variableId);
    const elements = local && splittableElements(module, local);
    if (!local || !elements) return refuse('variable-cannot-be-split');
    const chains = codeUsing(module, variableId);
    if (!chains.every((chain) => picksElement(module, chain, elements.length))) return refuse('used-whole');
    const initialiser = module.definition(local.operands[1] ?? 0);
    if (initialiser && initialiser.opcode !== Op.ConstantComposite) return refuse('initialiser-has-no-parts');
    const types = findPointerTypes(module, StorageClass.Function, elements);
    if (!types) return refuse('no-pointer-type');
    if (!hasFreshIds(module, freshIds, types.length)) return refuse('id-in-use');
    // OpUndef may be part of a constant, but may not initialise a variable.
    const initialisers = initialiser?.operands.map((part) => (module.opcodeOf(part) === Op.Undef ? 0 : part)) ?? [];
    return accept({ local, chains, types, initialisers });
  },

  apply({ module, edit, facts }, { local, chains, types, initialisers }, { freshIds }) {
    for (const [at, type] of types.entries()) {
      edit.insertBefore(local, variable(type, freshIds[at], StorageClass.Function, initialisers[at]));
      if (facts.irrelevantPointees.has(local.id)) facts.markPointeeIrrelevant(freshIds[at]);
    }
    for (const chain of chains) {
      const [, first, ...rest] = chain.operands;
      edit.setOperands(chain, [freshIds[literalIndex(module, first) as number], ...rest]);
    }
    edit.erase(local);
  },

  propose(proposer) {
    const { module, supply, take } = proposer;
    const wholeAccesses = ({ id }: Placed): Instruction[] => codeUsing(module, id).filter((user) => isAccess(user, id));
    const suits = (local: Placed): unknown => {
      const count = splittableElements(module, local)?.length;
      if (!count) return false;
      const isFit = (user: Instruction): boolean => isAccess(user, local.id) || picksElement(module, user, count);
      return codeUsing(module, local.id).every(isFit) && wholeAccesses(local).length <= MAX_WHOLE_ACCESSES;
    };
    const local = drawOrMake(proposer, [Op.Variable], suits, ['pack_variables']);
    if (!local) return undefined;
    if (local.operands.length > 1 && module.opcodeOf(local.operands[1]) !== Op.ConstantComposite)
      take('replace_initializer_with_store', { variableId: local.id });
    for (const access of wholeAccesses(local)) {
      const message = splitAccessMessage(proposer, access);
      if (!message || !take('split_memory_access', message)) return undefined;
    }
    const elements = splittableElements(module, local) ?? [];
    for (const element of elements) supply.pointerType(StorageClass.Function, element);
    return { variableId: local.id, freshIds: times(elements.length, proposer.fresh) };
  },
});

function splittableElements(module: Module, { id, typeId }: Instruction): Id[] | undefined {
  const type = pointeeOf(module, typeId);
  const elements = elementTypesOf(module, type);
  return elements && isLocalData(module, type) && !isDecorated(module, id) && derivedPointers(module, id)
    ? elements
    : undefined;
}

function picksElement(module: Module, { opcode, operands }: Instruction, count: number): boolean {
  return isAccessChain(opcode) && operands.length > 1 && (literalIndex(module, operands[1]) ?? count) < count;
}
