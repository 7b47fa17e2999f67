// Inlining of any call, wherever it stands and however the callee ends.

import type { TransformationInlineFunction } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { branch, loopMerge, selectionMerge, statement, value, variable } from '../../../spirv/build.ts';
import { checkBlocks } from '../../../spirv/checker/check.ts';
import { checkControlFlow } from '../../../spirv/checker/control-flow.ts';
import { decorationsOf, hasDecoration } from '../../../spirv/decorations.ts';
import { isRealUse } from '../../../spirv/editor.ts';
import { isDebugInstruction } from '../../../spirv/effects.ts';
import { Decoration, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { endsInvocation } from '../../../spirv/opcodes.ts';
import { isPlainData, widthOf } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { returnsVoid } from '../../shared/calls/signature.ts';
import { idsDefinedIn } from '../../shared/graph/block-copies.ts';
import { closeGap, type Gap, gapRefusal, IDS_FOR_GAP, openGap, sampledImagesBefore } from './call-gap.ts';
import { inheritFactsAndDecorations } from './cloning.ts';
import { constructsLeftBy, routeReturns } from './early-returns.ts';
import { type FreshIds, idRefusal, rehearse } from './fresh-ids.ts';
import type { Inlining } from './plain-inlining.ts';
import { returningBlocksOf } from './return-paths.ts';

/** What a parameter says of its argument, and the code would lose along with the parameter. */
const BINDING: readonly Decoration[] = [
  Decoration.Coherent,
  Decoration.FuncParamAttr,
  Decoration.NonUniform,
  Decoration.Volatile,
];

/** Whether the body can simply run on into what follows the call. */
export function hasOneFinalReturn(callee: SpirvFunction): boolean {
  const [exit, ...others] = returningBlocksOf(callee);
  return exit !== undefined && others.length === 0 && exit.isReachable && callee.constructs.depthOf(exit) === 0;
}

/** The spare ids that the gap and the construct around the body take, before any repairs. */
export function fixedIdCount(callee: SpirvFunction): number {
  return IDS_FOR_GAP + (hasOneFinalReturn(callee) ? 0 : 2);
}

/** Why the call cannot be inlined, whatever the message. */
export function calleeRefusal({ call, callee }: Inlining): string | undefined {
  const { module, blocks, parameters } = callee;
  const refusal = gapRefusal(call.block);
  if (refusal) return refusal;
  const hasDeadEnd = blocks.some(({ terminator: { opcode } }) => opcode === Op.Unreachable || endsInvocation(opcode));
  if (hasDeadEnd && call.block.fn.constructs.isInAnyContinue(call.block)) return 'ends-in-continue-construct';
  if (returnsVoid(callee) && module.usersOf(call.id).some(isRealUse)) return 'void-result-is-used';
  if (!returnsVoid(callee) && !hasOneFinalReturn(callee) && !isPlainData(module, callee.returnType))
    return 'result-cannot-pass-a-phi';
  const losesDecoration = parameters.some(({ id }, at) =>
    decorationsOf(module, id).some(
      ({ decoration }) => BINDING.includes(decoration) && !hasDecoration(module, call.operands[at + 1], decoration),
    ),
  );
  return losesDecoration ? 'loses-parameter-decoration' : undefined;
}

export function generalInliningRefusal(
  context: Context,
  inlining: Inlining,
  message: TransformationInlineFunction,
): string | undefined {
  const { module, validation } = context;
  const { call, callee } = inlining;
  const selector = module.definition(message.switchSelectorId ?? 0);
  const isSelector =
    selector?.opcode === Op.Constant &&
    module.opcodeOf(selector.typeId) === Op.TypeInt &&
    widthOf(module, selector.typeId) === 32;
  if (message.switchSelectorId && !isSelector) return 'wrong-selector';
  const refusal =
    calleeRefusal(inlining) ?? idRefusal(context, message, fixedIdCount(callee), idsDefinedIn(callee.blocks));
  if (refusal) return refusal;
  const partsSampledImages =
    sampledImagesBefore(call).length > 0 || module.opcodeOf(call.typeId) === Op.TypeSampledImage;
  const returns = returningBlocksOf(callee);
  const needsRelays = constructsLeftBy(returns, isSelector).length > 0;
  if (!partsSampledImages && !needsRelays && returns.some((block) => block.isReachable)) return undefined;
  // How many ids the repairs take, and whether each value can be repaired, shows only in the making.
  const caller = call.block.fn;
  return rehearse(context, message, (ids) => {
    const { head, after } = inlineGenerally(context, inlining, ids, message.switchSelectorId ?? 0);
    // What follows the call changes only by being cut off, or by having a sampled image made again.
    const changed =
      after.isReachable && !partsSampledImages ? caller.blocks.slice(head.index, after.index + 1) : caller.blocks;
    return (checkBlocks(changed, validation) ?? checkControlFlow(caller)) && 'cannot-be-repaired';
  });
}

export function inlineGenerally(context: Context, inlining: Inlining, ids: FreshIds, selector: Id): Gap {
  const { module, edit, facts } = context;
  const { call, callee } = inlining;
  const copies = ids.renaming(idsDefinedIn(callee.blocks));
  const gap = openGap(context, call, ids.spare);
  copyBody(context, inlining, gap, copies);
  inheritFactsAndDecorations(context, copies);
  // Until the call site is reached they hold nothing, so other steps must not take to reading them.
  for (const { opcode, id } of callee.entry.body.toArray())
    if (opcode === Op.Variable) facts.irrelevantPointees.delete(copies.get(id) as Id);
  const copyOf = (block: Block): Block => module.block(copies.get(block.id) as Id) as Block;
  const { before, after } = gap;
  const returns = returningBlocksOf(callee);
  if (hasOneFinalReturn(callee)) {
    const { terminator } = copyOf(returns[0]);
    if (!returnsVoid(callee)) edit.prepend(after, value(Op.CopyObject, call.typeId, call.id, terminator.operands[0]));
    edit.rewrite(terminator, Op.Branch, [after.id]);
    edit.append(before, branch(copyOf(callee.entry).id));
  } else {
    wrap(context, gap, copyOf(callee.entry), ids, selector);
    const results = routeReturns(context, ids, {
      callee,
      returns,
      copyOf,
      exit: after,
      leavesSwitches: selector !== 0,
    });
    if (!returnsVoid(callee))
      edit.prepend(after, value(results.length > 0 ? Op.Phi : Op.Undef, call.typeId, call.id, ...results));
  }
  if (returnsVoid(callee)) edit.removeNamesAndDecorations(call.id);
  closeGap(context, gap, ids.spare);
  return gap;
}

/** Debug instructions are left out, as they describe the callee's own scope. */
function copyBody({ module, edit }: Context, { call, callee }: Inlining, gap: Gap, copies: ReadonlyMap<Id, Id>): void {
  const passed = new Map(callee.parameters.map(({ id }, at) => [id, call.operands[at + 1]]));
  const rename = (id: Id): Id => copies.get(id) ?? passed.get(id) ?? id;
  for (const block of callee.blocks) {
    const copy = edit.insertBlockBefore(gap.after, rename(block.id));
    for (let at = block.body.first; at; at = at.next) {
      if (at.opcode === Op.Variable) {
        const id = rename(at.id);
        edit.prepend(copy.fn.entry, variable(at.typeId, id, StorageClass.Function));
        // An initialiser runs on every call.
        if (at.operands.length > 1) edit.append(copy, statement(Op.Store, id, at.operands[1]));
      } else if (!isDebugInstruction(module, at)) edit.append(copy, at.copy(rename(at.id), rename));
    }
  }
}

/** Puts the body in a construct that returns can break out of. A kernel needs none. */
function wrap({ module, edit }: Context, { before, after }: Gap, body: Block, ids: FreshIds, selector: Id): void {
  if (!module.isShader) edit.append(before, branch(body.id));
  else if (selector) {
    edit.append(before, selectionMerge(after.id));
    edit.append(before, statement(Op.Switch, selector, body.id));
  } else {
    const header = edit.insertBlockAfter(before, ids.spare());
    const neverContinued = edit.insertBlockBefore(after, ids.spare());
    edit.append(before, branch(header.id));
    edit.append(header, loopMerge(after.id, neverContinued.id));
    edit.append(header, branch(body.id));
    edit.append(neverContinued, branch(header.id));
  }
}
