import { canInsertBefore } from '../../../spirv/availability.ts';
import { typeDeclaration, value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, InstructionList } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { isConstant } from '../../../spirv/opcodes.ts';
import { encodeString } from '../../../spirv/strings.ts';
import { findVoidType, isPlainData } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed } from '../../engine/descriptors.ts';
import { idsOf } from '../../shared/graph/block-copies.ts';
import { isValueBefore } from '../../shared/values/usable-values.ts';

const SET_NAME = 'NonSemantic.Spvmorph.Note';
const MAX_OPERANDS = 8;
const NOWHERE = { baseInstructionResultId: 0, targetInstructionOpcode: 0, numOpcodesToIgnore: 0 };

/**
 * Adds an instruction of a non-semantic set that no tool knows: in a block, among the globals or between functions.
 * Meaning is preserved: consumers must ignore such a set, though an optimiser has to keep its operands defined.
 */
export const addNonSemanticInstruction = defineTransformation({
  kind: 'add_non_semantic_instruction',
  summary: 'Adds an instruction of an unknown non-semantic set.',
  weight: 1,
  freshIds: ({ freshId, freshSetId }) => [freshId, freshSetId],

  check({ module }, { freshId, freshSetId, afterFunctionId, insertBefore, operandId }) {
    if (!module.areFresh([freshId, freshSetId])) return refuse('id-in-use');
    if (findVoidType(module) === 0) return refuse('type-not-declared');
    let list: InstructionList | undefined = module.globals;
    let anchor: Placed | undefined;
    if (afterFunctionId !== 0) {
      const fn = module.function(afterFunctionId);
      list = fn?.blocks.length ? fn.footer : undefined;
    } else if (insertBefore.baseInstructionResultId !== 0) {
      anchor = locate(module, insertBefore);
      list = anchor && canInsertBefore(anchor) ? anchor.list : undefined;
    }
    if (!list) return refuse('cannot-insert-here');
    const fits = operandId.length <= MAX_OPERANDS && operandId.every((id) => mayMention(module, id, anchor));
    return fits ? accept({ list, anchor }) : refuse('operand-not-available');
  },

  apply({ module, edit }, { list, anchor }, { freshId, freshSetId, number, operandId }) {
    if (module.minorVersion < 6) edit.requireExtension('SPV_KHR_non_semantic_info');
    const set =
      module.findImport(SET_NAME) ||
      edit.insert(module.imports, typeDeclaration(Op.ExtInstImport, freshSetId, ...encodeString(SET_NAME))).id;
    edit.insert(list, value(Op.ExtInst, findVoidType(module), freshId, set, number, ...operandId), anchor);
  },

  propose({ module, sites, choose, fresh }) {
    const anchor = choose.chance(0.7) ? sites.insertionPoint() : undefined;
    const drawn = times(choose.below(4), () =>
      anchor
        ? sites.valueBefore(anchor, ({ id }) => mayMention(module, id, anchor))
        : choose.find(module.withOpcode(Op.Constant), ({ id }) => mayMention(module, id, anchor)),
    );
    return {
      freshId: fresh(),
      freshSetId: fresh(),
      afterFunctionId: (!anchor && choose.chance() && sites.function()?.id) || 0,
      insertBefore: anchor ? descriptorOf(anchor) : NOWHERE,
      // Low numbers are those of debug instructions, which a careless tool may take it for.
      number: choose.below(110),
      operandId: idsOf(drawn.filter((operand) => operand !== undefined)),
    };
  },
});

function mayMention(module: Module, id: Id, anchor: Placed | undefined): boolean {
  const isThere = anchor ? isValueBefore(module, id, anchor) : isConstant(module.opcodeOf(id));
  return isThere && isPlainData(module, module.typeOf(id));
}
