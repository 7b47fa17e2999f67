import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { elementCountOf, findPointerType, isSmallData } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed } from '../../engine/descriptors.ts';
import { accessHazard, blockMembersOf, readRefusal } from '../../shared/pointers/pointer-access.ts';
import { drawOrMake } from '../../shared/pointers/pointer-sites.ts';
import { type Pointer, pointerOf } from '../../shared/pointers/pointers.ts';
import { hasOnlyRelaxedPrecision } from '../../shared/values/value-decorations.ts';
import { chainDefining, literalIndex, typeAlong } from './chains.ts';
import { hasBindingOperands } from './memory-operands.ts';

/**
 * Replaces a load of an element by a load of the composite round it and an extraction, or a store by a load,
 * an insertion and a store. No other invocation writes that memory, so the other elements are as they were.
 */
export const widenMemoryAccess = defineTransformation({
  kind: 'widen_memory_access',
  summary: 'Replaces an access to an element by one to the whole composite.',
  weight: 6,
  freshIds: ({ parentFreshId, loadedFreshId, updatedFreshId }) => [parentFreshId, loadedFreshId, updatedFreshId],

  check(context, { access: descriptor, parentFreshId, loadedFreshId, updatedFreshId }) {
    const { module } = context;
    if (!module.areFresh([parentFreshId, loadedFreshId, updatedFreshId])) return refuse('id-in-use');
    const access = locate(module, descriptor);
    const widening = access && wideningOf(context, access);
    if (!access || !widening) return refuse('access-cannot-be-widened');
    const { chain, parent } = widening;
    const pointerType = findPointerType(module, parent.storageClass, parent.pointee);
    return pointerType ? accept({ access, chain, type: parent.pointee, pointerType }) : refuse('no-pointer-type');
  },

  apply({ module, edit }, { access, chain, type, pointerType }, { parentFreshId, loadedFreshId, updatedFreshId }) {
    const emit = (instruction: Instruction): Id => edit.insertBefore(access, instruction).id;
    const head = chain.operands.slice(0, -1);
    const index = chain.operands[head.length];
    const literal = literalIndex(module, index);
    const parent = head.length > 1 ? emit(value(chain.opcode, pointerType, parentFreshId, ...head)) : head[0];
    const whole = emit(value(Op.Load, type, loadedFreshId, parent));
    if (access.opcode === Op.Load)
      return edit.rewrite(access, literal === undefined ? Op.VectorExtractDynamic : Op.CompositeExtract, [
        whole,
        literal ?? index,
      ]);
    const part = access.operands[1];
    emit(
      literal === undefined
        ? value(Op.VectorInsertDynamic, type, updatedFreshId, whole, part, index)
        : value(Op.CompositeInsert, type, updatedFreshId, part, whole, literal),
    );
    edit.setOperands(access, [parent, updatedFreshId]);
  },

  propose(proposer) {
    const { context, supply, fresh } = proposer;
    const access = drawOrMake(proposer, [Op.Load, Op.Store], (at) => wideningOf(context, at), ['pack_variables']);
    const parent = access && wideningOf(context, access)?.parent;
    if (!access || !parent) return undefined;
    supply.pointerType(parent.storageClass, parent.pointee);
    return { access: descriptorOf(access), parentFreshId: fresh(), loadedFreshId: fresh(), updatedFreshId: fresh() };
  },
});

function wideningOf(context: Context, access: Placed): { chain: Placed; parent: Pointer } | undefined {
  const { module, facts } = context;
  const { opcode, operands, block } = access;
  const chain = opcode === Op.Load || opcode === Op.Store ? chainDefining(module, operands[0]) : undefined;
  const pointer = chain && pointerOf(module, chain.id);
  if (!chain || !pointer || chain.operands.length < 2 || hasBindingOperands(access)) return undefined;
  const last = chain.operands.length - 1;
  const type = typeAlong(module, chain, last - 1);
  const literal = literalIndex(module, chain.operands[last]);
  const isIndexable =
    literal === undefined
      ? module.opcodeOf(type) === Op.TypeVector && !facts.isIrrelevant(chain.operands[last])
      : literal < elementCountOf(module, type);
  if (!isIndexable || !hasOnlyRelaxedPrecision(module, chain.id)) return undefined;
  if (opcode === Op.Store && module.typeOf(operands[1]) !== pointer.pointee) return undefined;
  const isSmall = (part: Id): boolean => isSmallData(module, part, 64);
  if (!isSmall(type) && !blockMembersOf(module, type)?.every(isSmall)) return undefined;
  const parent = { ...pointer, pointee: type };
  const obstacle =
    readRefusal(module, parent, block.fn) ??
    accessHazard(context, parent, block, false) ??
    (opcode === Op.Store && accessHazard(context, parent, block, true));
  return obstacle || !block.isReachable ? undefined : { chain, parent };
}
