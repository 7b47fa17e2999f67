// Makes a new function safe to call from anywhere, with any arguments.

import type { LoopLimiterInfo, TransformationAddFunction } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { statement, value, variable } from '../../../spirv/build.ts';
import { Effect, effectsOf, rootOfPointer } from '../../../spirv/effects.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import * as types from '../../../spirv/types.ts';
import { isOwnClass } from '../../../spirv/types.ts';
import { findLastPointerType } from '../../compat/type-choices.ts';
import type { Context } from '../../engine/context.ts';
import { returnsVoid } from '../../shared/calls/signature.ts';
import { extendPhis } from '../../shared/graph/phi-values.ts';
import { isMemoryObject } from '../../shared/pointers/pointers.ts';
import { isTotal } from './totality.ts';

type Message = TransformationAddFunction;

/** Answers false, leaving the function half done, where the message or the module lacks something. */
export function makeLivesafe(context: Context, fn: SpirvFunction, message: Message): boolean {
  const { edit, facts } = context;
  if (!limitLoops(context, fn, message)) return false;
  for (const at of fn.instructions()) {
    const { opcode } = at;
    if (opcode === Op.FunctionCall && !facts.livesafeFunctions.has(at.operands[0])) return false;
    if (isAccessChain(opcode) && !clampIndexes(context, at, message)) return false;
    if (opcode !== Op.Kill && opcode !== Op.Unreachable) continue;
    if (returnsVoid(fn)) edit.rewrite(at, Op.Return, []);
    else edit.rewrite(at, Op.ReturnValue, [message.killUnreachableReturnValueId]);
  }
  return true;
}

function findWord({ module, facts }: Context, message: Message, type: Id, word: number): Id {
  return module.findGlobal(
    Op.Constant,
    type,
    [word],
    (id) => !message.skipsIrrelevantConstants || !facts.isIrrelevant(id),
  );
}

/** The reachable block that branches back to a loop header. */
export function backEdgeBlockOf(header: Block): Block | undefined {
  return header.predecessors.find((from) => header.dominates(from));
}

/** All the function's loops count their trips in one variable, and each is left once that reaches the limit. */
function limitLoops(context: Context, fn: SpirvFunction, message: Message): boolean {
  const { module, edit } = context;
  const loops = fn.blocks.filter((block) => block.isLoopHeader);
  if (loops.length === 0) return true;
  const limit = module.definition(message.loopLimitConstantId);
  const uint = types.findIntType(module, 32, false);
  const [zero, one] = [0, 1].map((word) => findWord(context, message, uint, word));
  const pointerType = findLastPointerType(module, StorageClass.Function, uint);
  const bool = types.findBoolType(module);
  if (limit?.opcode !== Op.Constant || !zero || !one || !pointerType || !bool) return false;
  if (module.opcodeOf(limit.typeId) !== Op.TypeInt || types.widthOf(module, limit.typeId) !== 32) return false;
  const counter = message.loopLimiterVariableId;
  const edges = loops.map((header) => ({
    header,
    from: backEdgeBlockOf(header),
    canEnd: header.dominates(header.mergeBlock as Block),
  }));
  edit.prepend(fn.entry, variable(pointerType, counter, StorageClass.Function, zero));
  for (const { header, from, canEnd } of edges) {
    if (!from) continue;
    const info = message.loopLimiterInfo.find(({ loopHeaderId }) => loopHeaderId === header.id);
    if (!info || !canEnd || from.terminator.opcode === Op.Switch) return false;
    edit.insertBefore(from.end, value(Op.Load, uint, info.loadId, counter));
    edit.insertBefore(from.end, value(Op.IAdd, uint, info.incrementId, info.loadId, one));
    edit.insertBefore(from.end, statement(Op.Store, counter, info.incrementId));
    if (!leaveAtLimit(context, header, from, info, limit.id)) return false;
  }
  return true;
}

function leaveAtLimit(
  { module, edit }: Context,
  header: Block,
  from: Block,
  info: LoopLimiterInfo,
  limit: Id,
): boolean {
  const { terminator } = from;
  const merge = header.mergeBlock as Block;
  const bool = types.findBoolType(module);
  const leavesIfTrue = terminator.opcode === Op.Branch || terminator.operands[1] === merge.id;
  edit.insertBefore(
    from.end,
    value(leavesIfTrue ? Op.UGreaterThanEqual : Op.ULessThan, bool, info.compareId, info.loadId, limit),
  );
  edit.reserveId(info.logicalOpId);
  if (terminator.opcode === Op.BranchConditional) {
    const opcode = leavesIfTrue ? Op.LogicalOr : Op.LogicalAnd;
    edit.insertBefore(from.end, value(opcode, bool, info.logicalOpId, terminator.operands[0], info.compareId));
    edit.setOperand(terminator, 0, info.logicalOpId);
    return true;
  }
  if (info.phiId.length < merge.phis.length) return false;
  extendPhis(edit, from, merge, info.phiId);
  edit.rewrite(terminator, Op.BranchConditional, [info.compareId, merge.id, header.id]);
  return true;
}

/** Each index of an access chain that is no constant within bounds: its place, and the greatest value it may have. */
export function unprovedIndexesOf(
  module: Module,
  { operands }: Pick<Instruction, 'operands'>,
  base: Id,
): [slot: number, most: number][] {
  const unproved: [number, number][] = [];
  let type = types.pointeeOf(module, base);
  for (let slot = 1; slot < operands.length; slot++) {
    const count = types.elementCountOf(module, type);
    const index = module.definition(operands[slot]);
    const known = index?.opcode === Op.Constant ? index.operands[0] : count;
    if (known >= count) unproved.push([slot, (count - 1) >>> 0]);
    type = types.elementTypeOf(module, type, known);
  }
  return unproved;
}

function clampIndexes(context: Context, chain: Instruction, message: Message): boolean {
  const { module, edit } = context;
  const info = message.accessChainClampingInfo.find(({ accessChainId }) => accessChainId === chain.id);
  if (info?.compareAndSelectIds.length !== chain.operands.length - 1) return false;
  for (const [slot, most] of unprovedIndexesOf(module, chain, module.typeOf(chain.operands[0]))) {
    const index = chain.operands[slot];
    const type = module.typeOf(index);
    const [last, bool] = [findWord(context, message, type, most), types.findBoolType(module)];
    if (!last || !bool) return false;
    const { first: fits, second: clamped } = info.compareAndSelectIds[slot - 1];
    edit.insertBefore(chain, value(Op.ULessThanEqual, bool, fits, index, last));
    edit.insertBefore(chain, value(Op.Select, type, clamped, fits, index, last));
    edit.setOperand(chain, slot, clamped);
  }
  return true;
}

/** Why a call to the finished function could still be seen, or could have undefined behaviour. */
export function livesafetyHazard(context: Context, fn: SpirvFunction): string | undefined {
  const { module } = context;
  for (const block of fn.blocks) {
    const latch = block.isLoopHeader ? backEdgeBlockOf(block) : undefined;
    if (latch && !latch.successors.includes(block.mergeBlock as Block)) return 'loop-has-no-limit';
    if (!module.isShader && block.successors.some((to) => to.index <= block.index && !to.isLoopHeader))
      return 'loop-has-no-limit';
    for (let at = block.body.first; at; at = at.next) if (!isHarmless(context, at)) return 'is-not-harmless';
  }
  return undefined;
}

function isHarmless(context: Context, instruction: Instruction): boolean {
  const { module, facts } = context;
  const { opcode, operands, idSlots } = instruction;
  for (const slot of idSlots) {
    const used = module.definition(operands[slot]);
    if (!used || used.block) continue;
    if (used.opcode === Op.Undef || (opcode !== Op.Variable && facts.isIrrelevant(used.id))) return false;
    if (used.opcode === Op.Variable && !(isOwnClass(used.operands[0]) && facts.irrelevantPointees.has(used.id)))
      return false;
  }
  if (opcode === Op.Variable) return operands.length > 1;
  if (opcode === Op.FunctionCall || opcode === Op.LoopMerge) return true;
  if (isAccessChain(opcode))
    return !types.containsType(module, types.pointeeOf(module, module.typeOf(operands[0])), isRuntimeArray);
  if (opcode !== Op.Load && opcode !== Op.Store && opcode !== Op.CopyMemory) return isTotal(module, instruction);
  const root = rootOfPointer(module, operands[0]);
  return (
    root !== undefined && isMemoryObject(root) && !(effectsOf(module, instruction) & (Effect.Ordered | Effect.Partial))
  );
}

function isRuntimeArray({ opcode }: Instruction): boolean {
  return opcode === Op.TypeRuntimeArray;
}
