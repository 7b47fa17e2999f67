import type { TransformationAccessChain, UInt32Pair } from '../../../proto/messages.generated.ts';
import { canInsertBefore, isAvailableBefore } from '../../../spirv/availability.ts';
import { value } from '../../../spirv/build.ts';
import { hasDecoration } from '../../../spirv/decorations.ts';
import { Decoration, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { elementCountOf, elementTypeOf, findBoolType, findPointerType, isWordType } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed } from '../../engine/descriptors.ts';
import { mentionHazard, noteMention, pointerBefore } from '../../shared/pointers/pointer-access.ts';
import { drawAnchor, drawPointer } from '../../shared/pointers/pointer-sites.ts';
import { holdsSlots, isOrdinaryClass, type Pointer } from '../../shared/pointers/pointers.ts';
import { isSurelyDefined } from '../../shared/values/defined-values.ts';

/**
 * Makes a pointer to a part of what another points to, clamping each index that does not select a struct
 * member. Nothing uses the pointer yet, and the clamps keep it in bounds, so meaning is preserved.
 */
export const accessChain = defineTransformation({
  kind: 'access_chain',
  summary: 'Adds an access chain with clamped indexes.',
  weight: 5,
  freshIds: ({ freshId, freshIdsForClamping }) => [freshId, ...idsIn(freshIdsForClamping)],

  check(context, { freshId, pointerId, indexId, instructionToInsertBefore, freshIdsForClamping }) {
    const { module } = context;
    const anchor = locate(module, instructionToInsertBefore);
    if (!anchor || !canInsertBefore(anchor)) return refuse('no-insertion-point');
    const pointer = pointerBefore(module, pointerId, anchor);
    if (!pointer) return refuse('pointer-unavailable');
    let hazard = baseHazard(module, pointer, anchor, indexId.length > 0);
    const code: Instruction[] = [];
    const indexes: Id[] = [];
    let type = pointer.pointee;
    for (const id of indexId) {
      const index = module.definition(id);
      const count = elementCountOf(module, type);
      if (count === 0) return refuse('not-a-sized-composite');
      if (!index || !isWordType(module, index.typeId) || !isUsableBefore(module, index, anchor))
        return refuse('bad-index');
      if (module.opcodeOf(type) === Op.TypeStruct) {
        if (index.opcode !== Op.Constant || index.operands[0] >= count) return refuse('bad-index');
        if (hasDecoration(module, type, Decoration.BuiltIn)) hazard = 'may-use-new-built-in';
        indexes.push(id);
        type = elementTypeOf(module, type, index.operands[0]);
        continue;
      }
      const clamp = freshIdsForClamping[code.length / 2];
      const last = module.findGlobal(Op.Constant, index.typeId, [count - 1]);
      const bool = findBoolType(module);
      if (!clamp || !last || !bool) return refuse('cannot-clamp');
      hazard ??= indexHazard(context, pointer, id, last, anchor);
      code.push(
        value(Op.ULessThanEqual, bool, clamp.first, id, last),
        value(Op.Select, index.typeId, clamp.second, clamp.first, id, last),
      );
      indexes.push(clamp.second);
      type = elementTypeOf(module, type, 0);
    }
    const resultType = findPointerType(module, pointer.storageClass, type);
    if (!resultType) return refuse('no-pointer-type');
    code.push(value(Op.AccessChain, resultType, freshId, pointerId, ...indexes));
    return module.areFresh(code.map(({ id }) => id)) ? accept({ anchor, code }, hazard) : refuse('id-in-use');
  },

  apply(context, { anchor, code }, { freshId, pointerId }) {
    const { edit, facts } = context;
    for (const instruction of code) edit.insertBefore(anchor, instruction);
    noteMention(context, pointerId, anchor.block.fn);
    if (facts.irrelevantPointees.has(pointerId)) facts.markPointeeIrrelevant(freshId);
  },

  propose(proposer): TransformationAccessChain | undefined {
    const { context, module, sites, supply, choose, fresh } = proposer;
    const anchor = drawAnchor(proposer);
    if (!anchor) return undefined;
    const isIndexable = (type: Id): boolean =>
      elementCountOf(module, type) > 0 && !hasDecoration(module, type, Decoration.BuiltIn);
    const mayBeEmpty = choose.chance(0.15);
    const pointer = drawPointer(
      proposer,
      anchor,
      (candidate) => (mayBeEmpty || isIndexable(candidate.pointee)) && !baseHazard(module, candidate, anchor, true),
    );
    if (!pointer) return undefined;
    const indexId: Id[] = [];
    const freshIdsForClamping: UInt32Pair[] = [];
    let type = pointer.pointee;
    while (isIndexable(type) && choose.chance(indexId.length > 0 ? 0.7 : 0.9)) {
      const count = elementCountOf(module, type);
      const member = choose.below(count);
      if (module.opcodeOf(type) === Op.TypeStruct) indexId.push(supply.integer(member, module.isShader));
      else {
        const suits = ({ id, typeId }: Instruction): boolean =>
          isWordType(module, typeId) && !indexHazard(context, pointer, id, 0, anchor);
        const index = sites.valueBefore(anchor, suits)?.id ?? supply.integer(member);
        supply.boolType();
        supply.scalar(module.typeOf(index), [count - 1]);
        indexId.push(index);
        freshIdsForClamping.push({ first: fresh(), second: fresh() });
      }
      type = elementTypeOf(module, type, member);
    }
    supply.pointerType(pointer.storageClass, type);
    const instructionToInsertBefore = descriptorOf(anchor);
    return { freshId: fresh(), pointerId: pointer.id, indexId, instructionToInsertBefore, freshIdsForClamping };
  },

  followUp({ module, recommend }, { freshId }) {
    recommend(['load', 'store', 'add_copy_memory'], module.definition(freshId)?.block?.id);
  },
});

function idsIn(pairs: readonly UInt32Pair[]): Id[] {
  return flatMapped(pairs, ({ first, second }) => [first, second]);
}

/** In an unreachable block dominance says nothing, and any earlier definition in the function is valid. */
function isUsableBefore(module: Module, definition: Instruction, anchor: Placed): boolean {
  const { block } = definition;
  if (definition.opcode === Op.Function) return false;
  if (!block || anchor.block.isReachable) return isAvailableBefore(module, definition.id, anchor);
  if (block === anchor.block) return block.body.precedes(definition, anchor);
  return block.fn === anchor.block.fn && block.index < anchor.block.index;
}

function baseHazard(module: Module, pointer: Pointer, anchor: Placed, isIndexed: boolean): string | undefined {
  const { opcode } = pointer.root;
  if (!isOrdinaryClass(pointer.storageClass)) return 'special-memory';
  if (opcode !== Op.Variable && opcode !== Op.FunctionParameter) return 'pointer-may-be-null';
  if (isIndexed && holdsSlots(module, pointer.root)) return 'element-may-be-absent';
  return mentionHazard(module, pointer, anchor.block.fn);
}

/** The clamp reads the index and its limit twice, and holds only if both reads agree. */
function indexHazard(
  { module, facts }: Context,
  pointer: Pointer,
  index: Id,
  last: Id,
  anchor: Placed,
): string | undefined {
  if (pointer.storageClass === StorageClass.PushConstant && module.opcodeOf(index) !== Op.Constant)
    return 'index-may-diverge';
  if (facts.isDead(anchor.block)) return undefined;
  if (facts.isIrrelevant(index) || facts.isIrrelevant(last)) return 'index-is-irrelevant';
  return isSurelyDefined(module, index) ? undefined : 'index-may-be-undefined';
}
