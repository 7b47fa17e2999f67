import type { TransformationOutlineFunction } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { statement, typeDeclaration, value } from '../../../spirv/build.ts';
import { cloneWithLineIds, giveLines } from '../../../spirv/debug/line-ids.ts';
import { decorationsOf, hasDecoration, isDecorated } from '../../../spirv/decorations.ts';
import { Decoration, Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { MAX_MEMBERS, MAX_PARAMETERS } from '../../../spirv/limits.ts';
import { containsType, findVoidType, isPlainData, isPointerType } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { mapOfPairs, pairsFor, secondsOf } from '../../engine/descriptors.ts';
import { holdsFunctionDefinition } from '../../shared/calls/debug-instructions.ts';
import { functionTypeFor } from '../../shared/calls/signature.ts';
import { idsOf } from '../../shared/graph/block-copies.ts';
import { isMemoryObject } from '../../shared/pointers/pointers.ts';
import {
  decorateParameter,
  handOverDecorations,
  hasOperationDecoration,
} from '../../shared/values/value-decorations.ts';
import { isLegalArgument } from './arguments.ts';
import { drawOutlineRegion } from './draw-outline-region.ts';
import { checkRegion, type OutlineRegion } from './outline-regions.ts';

type Message = TransformationOutlineFunction;

/**
 * Moves a region with one entry and one exit into a new function. What it uses from outside becomes parameters,
 * and what is used after it comes back in a struct. The entry block is left with the call and the exit's terminator.
 *
 * Meaning is preserved: the same instructions run in the same order on the same values.
 */
export const outlineFunction = defineTransformation({
  kind: 'outline_function',
  summary: 'Turns a stretch of blocks with one way in and one way out into a call.',
  weight: 6,
  freshIds: freshIdsOf,

  check(context, message) {
    const { module, facts, overflow } = context;
    if (!module.areFresh(freshIdsOf(message))) return refuse('id-in-use');
    const [entry, exit] = [module.block(message.entryBlock), module.block(message.exitBlock)];
    if (!entry || !exit) return refuse('no-such-block');
    const regionVerdict = checkRegion(entry, exit);
    if (regionVerdict.refusal !== undefined) return regionVerdict;
    const region = regionVerdict.plan;
    const refusal = outliningRefusal(context, region, message.keepsDecorations ?? false);
    if (refusal) return refuse(refusal);
    const { inputs, outputs } = region;
    const inputIds = mapOfPairs(message.inputIdToFreshId);
    const outputIds = mapOfPairs(message.outputIdToFreshId);
    const hasAllIds = inputs.every(({ id }) => inputIds.has(id)) && outputs.every(({ id }) => outputIds.has(id));
    if (!hasAllIds && !overflow.available) return refuse('too-few-ids');
    // The region may rely on its inputs, such as a clamped index, so it is not safe for just any arguments.
    const claimsTooMuch = facts.livesafeFunctions.has(entry.fn.id) && !message.forgetsLivesafety;
    const hazard =
      (claimsTooMuch && 'region-is-not-livesafe') ||
      (!message.keepsDecorations && losesDecorations(context, region) && 'loses-decorations') ||
      (!outputs.every(({ typeId }) => isPlainData(module, typeId)) && 'output-is-not-plain-data');
    return accept({ region, inputIds, outputIds }, hazard);
  },

  apply(context, { region, inputIds, outputIds }, message) {
    const { edit, facts, overflow } = context;
    const { entry, inputs, outputs } = region;
    for (const { id } of inputs) if (!inputIds.has(id)) inputIds.set(id, overflow.take());
    for (const { id } of outputs) if (!outputIds.has(id)) outputIds.set(id, overflow.take());
    for (const id of [...fixedIdsOf(message), ...inputIds.values(), ...outputIds.values()]) edit.reserveId(id);
    const renamed = new Map<Id, Id>([[entry.id, message.newFunctionRegionEntryBlock]]);
    for (const { id } of inputs) renamed.set(id, inputIds.get(id) as Id);
    for (const { id } of outputs) renamed.set(id, outputIds.get(id) as Id);
    const rename = (id: Id): Id => renamed.get(id) ?? id;

    const fn = declareFunction(context, region, rename, message);
    if (message.keepsDecorations) {
      for (const input of inputs) decorateParameter(edit, input, rename(input.id));
      for (const { id } of outputs) handOverDecorations(edit, id, rename(id));
    }
    moveBody(context, region, fn, rename, message);
    if (facts.livesafeFunctions.has(entry.fn.id) && !message.forgetsLivesafety) facts.livesafeFunctions.add(fn.id);
    if (facts.isDead(entry)) facts.markDead(fn.entry);
  },

  propose(proposer) {
    const { context, facts, portable, fresh } = proposer;
    const isLivesafe = ({ fn }: Block): boolean => facts.livesafeFunctions.has(fn.id);
    const ends = drawOutlineRegion(proposer, (block) => !portable || !isLivesafe(block));
    const region = ends && checkRegion(...ends).plan;
    if (!region) return undefined;
    return {
      entryBlock: region.entry.id,
      exitBlock: region.exit.id,
      newFunctionStructReturnTypeId: fresh(),
      newFunctionTypeId: fresh(),
      newFunctionId: fresh(),
      newFunctionRegionEntryBlock: fresh(),
      newCallerResultId: fresh(),
      newCalleeResultId: fresh(),
      inputIdToFreshId: pairsFor(idsOf(region.inputs), fresh),
      outputIdToFreshId: pairsFor(idsOf(region.outputs), fresh),
      keepsDecorations: !portable && losesDecorations(context, region),
      forgetsLivesafety: isLivesafe(region.entry),
    };
  },

  followUp({ recommend }, { newFunctionRegionEntryBlock }) {
    recommend(['add_parameter', 'set_function_control', 'add_dead_block'], newFunctionRegionEntryBlock);
  },
});

function fixedIdsOf(message: Message): Id[] {
  return [
    message.newFunctionStructReturnTypeId,
    message.newFunctionTypeId,
    message.newFunctionId,
    message.newFunctionRegionEntryBlock,
    message.newCallerResultId,
    message.newCalleeResultId,
  ];
}

function freshIdsOf(message: Message): Id[] {
  return [...fixedIdsOf(message), ...secondsOf(message.inputIdToFreshId), ...secondsOf(message.outputIdToFreshId)];
}

function outliningRefusal(
  context: Context,
  { entry, inputs, outputs }: OutlineRegion,
  keepsDecorations: boolean,
): string | undefined {
  const { module } = context;
  if (module.hasUnknownOpcodes) return 'unknown-opcodes';
  if (inputs.length > MAX_PARAMETERS || outputs.length > MAX_MEMBERS) return 'too-many-values';
  if (outputs.length === 0 && !findVoidType(module)) return 'no-void-type';
  if (entry.index === 0 && holdsFunctionDefinition(entry)) return 'wrong-entry';
  const canEnter = (input: Instruction): boolean =>
    isLegalArgument(context, input) && (isMemoryObject(input) || !isPointerType(module, input.typeId));
  if (!inputs.every(canEnter)) return 'input-cannot-be-passed';
  const isBarredMember = ({ opcode, id }: Instruction): boolean =>
    opcode === Op.TypeRuntimeArray || hasDecoration(module, id, Decoration.BuiltIn);
  const canLeave = (output: Instruction): boolean =>
    !isPointerType(module, output.typeId) &&
    isLegalArgument(context, output) &&
    output.opcode !== Op.SampledImage &&
    !containsType(module, output.typeId, isBarredMember) &&
    (keepsDecorations || !hasOperationDecoration(module, output.id));
  return outputs.every(canLeave) ? undefined : 'output-cannot-be-returned';
}

function losesDecorations({ module }: Context, { inputs, outputs }: OutlineRegion): boolean {
  // The instructions that use an input keep their own precision.
  const matters = ({ id }: Instruction): boolean =>
    decorationsOf(module, id).some(({ decoration }) => decoration !== Decoration.RelaxedPrecision);
  return inputs.some(matters) || outputs.some(({ id }) => isDecorated(module, id));
}

function declareFunction(
  context: Context,
  region: OutlineRegion,
  rename: (id: Id) => Id,
  message: Message,
): SpirvFunction {
  const { module, edit, facts } = context;
  const typesOf = (values: readonly Instruction[]): Id[] => values.map(({ typeId }) => typeId);
  const { newFunctionStructReturnTypeId: struct } = message;
  const returnType =
    region.outputs.length === 0
      ? findVoidType(module)
      : edit.addGlobal(typeDeclaration(Op.TypeStruct, struct, ...typesOf(region.outputs))).id;
  const type = functionTypeFor(edit, returnType, typesOf(region.inputs), () => message.newFunctionTypeId);
  const fn = edit.insertFunction(value(Op.Function, returnType, message.newFunctionId, 0, type));
  for (const { typeId, id } of region.inputs) {
    edit.insert(fn.header, value(Op.FunctionParameter, typeId, rename(id)));
    if (facts.irrelevantPointees.has(id)) facts.markPointeeIrrelevant(rename(id));
  }
  return fn;
}

/** It copies rather than moves, as later steps visit users in the order of their creation. */
function moveBody(
  { edit }: Context,
  region: OutlineRegion,
  fn: SpirvFunction,
  rename: (id: Id) => Id,
  message: Message,
): void {
  const { entry, exit, blocks, inputs, outputs } = region;
  const { newCallerResultId: callId, newCalleeResultId: packId } = message;
  const ending = [cloneWithLineIds(edit, exit.terminator), exit.merge && cloneWithLineIds(edit, exit.merge)].reverse();
  const clones = blocks.map((block) => {
    const lines = block !== entry && block.label.lines && cloneWithLineIds(edit, block.label).lines;
    const copies: Instruction[] = [];
    for (let at = block.body.first; at; at = at.next) copies.push(cloneWithLineIds(edit, at, rename(at.id), rename));
    // The exit's ending stays behind, though its lines have taken ids.
    if (block === exit) copies.length -= exit.merge ? 2 : 1;
    return { lines, copies };
  });
  for (const next of exit.successors) edit.renamePhiParent(next, exit.id, entry.id);
  while (entry.body.last) edit.remove(entry.body.last);
  for (const block of blocks) if (block !== entry) edit.removeBlock(block);

  for (const [at, block] of blocks.entries()) {
    const copy = edit.appendBlock(fn, rename(block.id));
    const { lines, copies } = clones[at];
    if (lines) giveLines(edit, copy.label, lines);
    for (const instruction of copies) edit.append(copy, instruction);
    if (block !== exit) continue;
    if (outputs.length > 0)
      edit.append(copy, value(Op.CompositeConstruct, fn.returnType, packId, ...outputs.map(({ id }) => rename(id))));
    edit.append(copy, outputs.length > 0 ? statement(Op.ReturnValue, packId) : statement(Op.Return));
  }

  edit.append(entry, value(Op.FunctionCall, fn.returnType, callId, fn.id, ...inputs.map(({ id }) => id)));
  for (const [member, { typeId, id }] of outputs.entries())
    edit.append(entry, value(Op.CompositeExtract, typeId, id, callId, member));
  for (const instruction of ending) if (instruction) edit.append(entry, instruction);
}
