import { canInsertBefore } from '../../../spirv/availability.ts';
import { value } from '../../../spirv/build.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { sameWords } from '../../../spirv/module.ts';
import { findIntType } from '../../../spirv/types.ts';
import { findLastPointerType } from '../../compat/type-choices.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { locateUse } from '../../engine/descriptors.ts';
import { promiseHazard } from '../../shared/calls/function-control.ts';
import { noteMention } from '../../shared/pointers/pointer-access.ts';
import { isConstantMemory, pointerOf } from '../../shared/pointers/pointers.ts';
import { checkReplacement } from '../../shared/values/replaceable-uses.ts';
import { drawObfuscation, obfuscateOperands } from '../../shared/values/uniform-obfuscation.ts';
import { anchorOf } from '../../shared/values/use-synonyms.ts';

/**
 * Replaces one use of a constant by a load from a uniform buffer. A fact says that the element holds
 * that very number, so meaning is preserved for the inputs that the facts describe.
 */
export const replaceConstantWithUniform = defineTransformation({
  kind: 'replace_constant_with_uniform',
  summary: 'Replaces a use of a constant by a uniform known to hold it.',
  weight: 8,
  freshIds: ({ freshIdForAccessChain, freshIdForLoad }) => [freshIdForAccessChain, freshIdForLoad],

  check(
    { module, facts },
    { idUseDescriptor, uniformDescriptor, freshIdForAccessChain, freshIdForLoad, mayPrecedeMerge },
  ) {
    if (!module.areFresh([freshIdForAccessChain, freshIdForLoad])) return refuse('id-in-use');
    const constant = module.definition(idUseDescriptor.idOfInterest);
    const known = facts.uniforms.find(uniformDescriptor);
    const buffer = known && pointerOf(module, known.variable);
    if (!known || !buffer) return refuse('uniform-unknown');
    if (
      constant?.opcode !== Op.Constant ||
      constant.typeId !== known.type ||
      !sameWords(constant.operands, known.words)
    )
      return refuse('values-differ');
    const use = locateUse(module, idUseDescriptor);
    if (!use) return refuse('no-such-use');
    const replacement = checkReplacement(module, use);
    if (replacement.refusal !== undefined) return replacement;
    const anchor = mayPrecedeMerge || use.user.opcode === Op.Phi ? anchorOf(module, use) : use.user;
    if (!canInsertBefore(anchor)) return refuse('no-insertion-point');
    const pointerType = findLastPointerType(module, StorageClass.Uniform, known.type, (id) => !isDecorated(module, id));
    if (!pointerType) return refuse('no-pointer-type');
    const int = findIntType(module, 32, true);
    const indexes = known.descriptor.index.map((index) => module.findGlobal(Op.Constant, int, [index]));
    if (!int || indexes.includes(0)) return refuse('no-index-constant');
    return accept(
      { use, anchor, chain: value(Op.AccessChain, pointerType, freshIdForAccessChain, buffer.id, ...indexes), known },
      replacement.hazard ??
        promiseHazard(use.user.block.fn, false) ??
        (!isConstantMemory(module, buffer) && 'buffer-may-be-written'),
    );
  },

  apply(context, { use, anchor, chain, known }, { freshIdForLoad }) {
    const { edit } = context;
    edit.insertBefore(anchor, chain);
    edit.insertBefore(anchor, value(Op.Load, known.type, freshIdForLoad, chain.id));
    edit.setOperand(use.user, use.slot, freshIdForLoad);
    noteMention(context, known.variable, use.user.block.fn);
  },

  propose: drawObfuscation,

  followUp(proposer, { freshIdForAccessChain, freshIdForLoad }) {
    const { module } = proposer;
    obfuscateOperands(proposer, module.usersOf(freshIdForLoad)[0]);
    obfuscateOperands(proposer, module.definition(freshIdForAccessChain) as Instruction);
  },
});
