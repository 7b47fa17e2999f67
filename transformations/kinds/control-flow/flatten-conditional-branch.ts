import type { Messages } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { branch, value } from '../../../spirv/build.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped, times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { isSelectableData, selectsComposites } from '../../../spirv/select-rules.ts';
import * as types from '../../../spirv/types.ts';
import { isMovableOpcode } from '../../compat/movable-opcodes.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { locate } from '../../engine/descriptors.ts';
import { Passage, passageOf } from '../../shared/graph/phi-passage.ts';
import { phiValueFrom } from '../../shared/graph/phi-values.ts';
import { isValueOfTypeBefore } from '../../shared/values/usable-values.ts';
import { passOnNonUniform } from '../../shared/values/value-decorations.ts';
import { checkFlatSelection, type FlatSelection, hasValue } from './flat-selections.ts';
import { overflowWrapper, proposeWrapper, type Wrapper, wrapInSelection, wrapperIds } from './side-effect-wrappers.ts';

type Message = Messages['flatten_conditional_branch'];

const VECTOR_SIZES = [2, 3, 4];

/**
 * Runs the two straight arms of a selection one after the other, and turns the OpPhis where they met into OpSelects.
 * Each instruction with side effects gets a small selection of its own.
 *
 * Meaning is preserved: effects still happen only under their condition, and the other arm's results are not chosen.
 */
export const flattenConditionalBranch = defineTransformation({
  kind: 'flatten_conditional_branch',
  summary: 'Runs both arms of a selection and selects between their results.',
  weight: 4,
  freshIds: (message) => [
    ...selectorsOf(message),
    ...flatMapped(message.sideEffectWrapperInfo, (info) => wrapperIds(info, true)),
  ],

  check(context, message) {
    const { module, facts } = context;
    const { keepGuards = false } = message;
    const header = module.block(message.headerBlockId);
    const selectionVerdict = header ? checkFlatSelection(context, header, keepGuards) : refuse('no-such-block');
    if (selectionVerdict.refusal !== undefined) return selectionVerdict;
    const selection = selectionVerdict.plan;
    const claimed = selectorsOf(message).filter((id) => id !== 0);
    const wrappers = new Map<Instruction, Wrapper>();
    for (const info of message.sideEffectWrapperInfo) {
      const wrapped = locate(module, info.instruction);
      if (!wrapped || wrappers.has(wrapped)) continue;
      wrappers.set(wrapped, info);
      claimed.push(...wrapperIds(info, hasValue(module, wrapped)));
      if (hasValue(module, wrapped) && !isValueOfTypeBefore(module, info.valueToCopyId, wrapped.typeId, wrapped))
        return refuse('wrong-placeholder');
    }
    if (!module.areFresh(claimed)) return refuse('id-in-use');
    const guarded = [...selection.guarded];
    if (!context.overflow.available && !guarded.every((at) => wrappers.has(at))) return refuse('too-few-ids');
    if (!selection.join.phis.every((phi) => canSelect(module, phi, message))) return refuse('cannot-select-this-type');

    const plan = { selection, wrappers };
    const results = guarded.filter((at) => hasValue(module, at));
    if (selection.speculates && !facts.isDead(selection.header)) return accept(plan, 'hoists-past-a-guard');
    if (results.some((at) => passageOf(module, at) !== Passage.Free)) return accept(plan, 'phi-of-unusual-type');
    return accept(plan, !keepGuards && results.some(({ id }) => isDecorated(module, id)) && 'moves-decorations');
  },

  apply(context, { selection, wrappers }, message) {
    const { edit } = context;
    const { header, arms, join } = selection;
    if (header.successors.length === 2) selectAtJoin(context, selection, message);
    // Each arm goes right after the header, so the one that is to run last is dealt with first.
    const sides = message.trueBranchFirst ? [1, 0] : [0, 1];
    let next = join;
    for (const side of sides) {
      if (arms[side].length === 0) continue;
      const end = layOutArm(context, selection, side, wrappers, message);
      if (next !== join) {
        edit.retarget(end, join.id, next.id);
        edit.renamePhiParent(next, header.id, end.id);
      }
      [next] = arms[side];
    }
    edit.remove(header.merge as Instruction);
    edit.remove(header.terminator);
    edit.append(header, branch(next.id));
  },

  propose(proposer) {
    const { context, module, sites, choose, supply, fresh, enable, portable } = proposer;
    const find = (header: Block): FlatSelection | undefined => {
      const found = checkFlatSelection(context, header, !portable).plan;
      return found?.speculates ? undefined : found;
    };
    const header =
      sites.withOpcode([Op.SelectionMerge], ({ block }) => find(block))?.block ??
      module.block(enable('duplicate_region_with_selection')?.newEntryFreshId ?? 0);
    const selection = header && find(header);
    if (!selection) return undefined;
    const [two, three, four] = VECTOR_SIZES.map((size) => {
      const isUsed = selection.join.phis.some(({ typeId }) => types.componentCountOf(module, typeId) === size);
      return isUsed && (!selectsComposites(module) || choose.chance()) && supply.vectorType(supply.boolType(), size)
        ? fresh()
        : 0;
    });
    const guarded = [...selection.guarded];
    return {
      headerBlockId: selection.header.id,
      trueBranchFirst: choose.chance(),
      freshIdForBvec2Selector: two,
      freshIdForBvec3Selector: three,
      freshIdForBvec4Selector: four,
      sideEffectWrapperInfo: guarded.map((at) => proposeWrapper(proposer, at)),
      keepGuards: !portable && guarded.some(({ id, opcode }) => isMovableOpcode(opcode) || isDecorated(module, id)),
    };
  },
});

function selectorsOf(message: Message): Id[] {
  return [message.freshIdForBvec2Selector, message.freshIdForBvec3Selector, message.freshIdForBvec4Selector];
}

/** The vector of conditions that the message sets aside for a value of the type, or 0. */
function selectorFor(module: Module, type: Id, message: Message): Id {
  return selectorsOf(message)[types.componentCountOf(module, type) - 2] ?? 0;
}

function canSelect(module: Module, { typeId }: Instruction, message: Message): boolean {
  if (selectorFor(module, typeId, message)) {
    return types.findVectorType(module, types.findBoolType(module), types.componentCountOf(module, typeId)) !== 0;
  }
  if (types.isScalarType(module, typeId) || types.isPointerType(module, typeId)) return true;
  return isSelectableData(module, typeId);
}

function selectAtJoin(
  { module, edit }: Context,
  { header, condition, arms, join }: FlatSelection,
  message: Message,
): void {
  const parents = arms.map((arm) => (arm.at(-1) ?? header).id);
  const sizes = new Set<number>();
  for (const phi of join.phis) {
    const selector = selectorFor(module, phi.typeId, message);
    if (selector) sizes.add(types.componentCountOf(module, phi.typeId));
    edit.rewrite(phi, Op.Select, [selector || condition, ...parents.map((parent) => phiValueFrom(phi, parent))]);
  }
  for (const size of VECTOR_SIZES.filter((at) => sizes.has(at))) {
    const type = types.findVectorType(module, module.typeOf(condition), size);
    edit.prepend(
      join,
      value(Op.CompositeConstruct, type, selectorsOf(message)[size - 2], ...times(size, () => condition)),
    );
  }
}

/** Moves an arm's blocks right after the header and wraps what is guarded. Answers the block that now ends the arm. */
function layOutArm(
  context: Context,
  { header, condition, arms, guarded }: FlatSelection,
  side: number,
  wrappers: ReadonlyMap<Instruction, Wrapper>,
  { keepGuards }: Message,
): Block {
  const { edit, facts } = context;
  let end = header;
  for (const block of arms[side]) {
    edit.moveBlock(block, block.fn, end.index + 1);
    end = block;
    for (const wrapped of block.body.toArray().filter((at) => guarded.has(at))) {
      const wrapper = wrappers.get(wrapped) ?? overflowWrapper(context, wrapped);
      const { id } = wrapped;
      const made = wrapInSelection(context, wrapped, wrapper, condition, side === 0);
      if (keepGuards && id !== wrapped.id) {
        edit.copyDecorations(id, wrapped.id);
        edit.removeNamesAndDecorations(id);
        passOnNonUniform(edit, wrapped.id, id);
      }
      // spirv-fuzz passes deadness on only to the blocks of the first wrapper.
      if (end === block && facts.isDead(block)) for (const part of made) facts.markDead(part);
      end = made[made.length - 1];
    }
  }
  return end;
}
