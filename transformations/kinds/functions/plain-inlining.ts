// Inlining as spirv-fuzz does it: the call ends its block, and the callee has one return.

import type { TransformationInlineFunction } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { value } from '../../../spirv/build.ts';
import { checkFunction } from '../../../spirv/checker/check.ts';
import { cloneWithLineIds, giveLines } from '../../../spirv/debug/line-ids.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { endsInvocation, isReturn } from '../../../spirv/opcodes.ts';
import type { Context } from '../../engine/context.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import { mapOfPairs, type Placed } from '../../engine/descriptors.ts';
import { isDebugDeclared, isFunctionDefinition } from '../../shared/calls/debug-instructions.ts';
import { returnsVoid } from '../../shared/calls/signature.ts';
import { idsDefinedIn } from '../../shared/graph/block-copies.ts';
import { isMemoryObject } from '../../shared/pointers/pointers.ts';

export interface Inlining {
  readonly call: Placed;
  readonly callee: SpirvFunction;
}

/** Whether spirv-fuzz would inline the call, once it ends its block. */
export function suitsPlainInlining({ call, callee }: Inlining): boolean {
  const { module, blocks, entry } = callee;
  if (returnsVoid(callee) && module.usersOf(call.id).length > 0) return false;
  return blocks.every((block) => {
    const { opcode } = block.terminator;
    if (isReturn(opcode)) return block === entry || callee.postDominators.dominates(block, entry);
    return opcode !== Op.Kill && opcode !== Op.Unreachable;
  });
}

/** What the copy would lose. */
export function plainInliningHazard({ call, callee }: Inlining): string | undefined {
  const { module, parameters, entry } = callee;
  const { block } = call;
  const mayRepeat = module.isShader ? block.fn.constructs.loopOf(block) !== undefined : block.index > 0;
  if (mayRepeat && entry.body.toArray().some(({ opcode, operands }) => opcode === Op.Variable && operands.length > 1))
    return 'initialiser-runs-once';
  const ids = [call.id, ...parameters.map(({ id }) => id), ...idsDefinedIn(callee.blocks)];
  return ids.some((id) => isDecorated(module, id)) ? 'loses-decorations' : undefined;
}

export function checkPlainInlining(
  context: Context,
  inlining: Inlining,
  message: TransformationInlineFunction,
): Verdict<Inlining> {
  const { module, overflow } = context;
  const { call, callee } = inlining;
  const renamed = mapOfPairs(message.resultIdMap);
  if (!module.areFresh([...renamed.values()])) return refuse('id-in-use');
  if (!suitsPlainInlining(inlining)) return refuse('needs-the-general-form');
  if (call.next?.opcode !== Op.Branch) return refuse('call-does-not-end-its-block');
  if (!overflow.available && !idsDefinedIn(callee.blocks).every((id, at) => at === 0 || renamed.has(id)))
    return refuse('too-few-ids');
  const isShared = (id: Id): boolean => renamed.has(id) && !module.definition(id)?.block;
  const instructions = callee.instructions();
  if (
    callee.parameters.some(({ id }) => renamed.has(id)) ||
    instructions.some(({ operands, idSlots }) => idSlots.some((slot) => isShared(operands[slot])))
  )
    return refuse('renames-what-is-not-copied');
  if (instructions.some((at) => isFunctionDefinition(module, at))) return refuse('copies-debug-definition');
  const losesDeclaration = ({ id }: Instruction, at: number): boolean =>
    isDebugDeclared(module, id) && !isMemoryObject(module.definition(call.operands[at + 1]) as Instruction);
  if (callee.parameters.some(losesDeclaration)) return refuse('debug-declaration-needs-variable');
  if (!isRoutine(inlining)) {
    const caller = call.block.fn;
    const complaint = module.journal.trial(() => {
      inlinePlainly(context, inlining, message);
      return checkFunction(caller, context.validation);
    });
    if (complaint) return refuse('result-is-invalid');
  }
  return accept(inlining, plainInliningHazard(inlining));
}

/** Whether the result is valid without a doubt. */
function isRoutine({ call, callee }: Inlining): boolean {
  const { module, blocks } = callee;
  if (call.operands.some((id) => module.opcodeOf(id) === Op.SampledImage)) return false;
  if (blocks.length === 1) return isReturn(callee.entry.terminator.opcode);
  const exit = blocks.find(({ terminator }) => isReturn(terminator.opcode));
  return (
    exit !== undefined &&
    callee.constructs.depthOf(exit) === 0 &&
    !blocks.some(({ terminator }) => endsInvocation(terminator.opcode)) &&
    call.block.successors[0].index === call.block.index + 1
  );
}

export function inlinePlainly(
  context: Context,
  { call, callee }: Inlining,
  message: TransformationInlineFunction,
): void {
  const { edit, overflow } = context;
  const { block: home } = call;
  const [next] = home.successors;
  const renamed = mapOfPairs(message.resultIdMap);
  renamed.set(callee.entry.id, home.id);
  for (const id of idsDefinedIn(callee.blocks)) if (!renamed.has(id)) renamed.set(id, overflow.take());
  for (const [at, { id }] of callee.parameters.entries()) renamed.set(id, call.operands[at + 1]);
  const rename = (id: Id): Id => renamed.get(id) ?? id;

  edit.remove(home.terminator);
  edit.erase(call);
  const clone = (original: Instruction): Instruction =>
    cloneWithLineIds(edit, original, original.id && rename(original.id), rename);
  for (const block of callee.blocks) {
    let copy = home;
    if (block === callee.entry) {
      for (let at = block.body.first; at; at = at.next) {
        if (at.opcode === Op.Variable) edit.prepend(home.fn.entry, clone(at));
        else edit.append(home, clone(at));
      }
    } else {
      // The lines of a later block take their ids before any of its results raises the bound.
      const { lines } = clone(block.label);
      const body = block.body.toArray().map(clone);
      copy = edit.insertBlockBefore(next, rename(block.id));
      if (lines) giveLines(edit, copy.label, lines);
      for (const instruction of body) edit.append(copy, instruction);
    }
    if (isReturn(block.terminator.opcode)) leave(context, copy, call, next, home);
  }
}

function leave({ edit }: Context, block: Block, call: Instruction, next: Block, home: Block): void {
  const { terminator } = block;
  if (terminator.opcode === Op.ReturnValue)
    edit.insertBefore(terminator, value(Op.CopyObject, call.typeId, call.id, terminator.operands[0]));
  edit.rewrite(terminator, Op.Branch, [next.id]);
  edit.renamePhiParent(next, home.id, block.id);
}
