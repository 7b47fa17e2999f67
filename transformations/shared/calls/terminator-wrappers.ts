// What the kinds that move a terminator into a function of its own share.

import type { Block } from '../../../spirv/block.ts';
import { statement, value } from '../../../spirv/build.ts';
import { entryPointsReaching } from '../../../spirv/call-graph.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isPlainData } from '../../../spirv/types.ts';
import type { Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { canBeCut } from '../graph/branch-rules.ts';
import { addDeadBlockAfter } from '../graph/enabling-steps.ts';
import { isValueOfTypeBefore } from '../values/usable-values.ts';
import { returnsVoid } from './signature.ts';
import { isFragment } from './stages.ts';

/** Those of OpKill and OpTerminateInvocation that the module may use. */
export function killOpcodesOf(module: Module): Op[] {
  if (!module.isShader) return [];
  const hasTerminate = module.minorVersion >= 6 || module.hasExtension('SPV_KHR_terminate_invocation');
  return hasTerminate ? [Op.Kill, Op.TerminateInvocation] : [Op.Kill];
}

/** Whether it is void, takes nothing and starts with the opcode. */
export function startsWith(fn: SpirvFunction, opcode: Op): boolean {
  return fn.blocks[0]?.first.opcode === opcode && returnsVoid(fn) && fn.parameters.length === 0;
}

export function addWrapper(edit: Editor, definition: Instruction, label: Id, opcode: Op): SpirvFunction {
  const wrapper = edit.insertFunction(definition);
  edit.append(edit.appendBlock(wrapper, label), statement(opcode));
  return wrapper;
}

export function mayReturnInPlaceOf(terminator: Instruction, id: Id): boolean {
  const { module, returnType } = terminator.fn as SpirvFunction;
  return isValueOfTypeBefore(module, id, returnType, terminator);
}

/** Replaces a terminator by a call to `wrapper` and a return, which has a value unless `returned` is 0. */
export function callWrapper(edit: Editor, terminator: Placed, wrapper: SpirvFunction, callId: Id, returned: Id): void {
  edit.insertBefore(terminator, value(Op.FunctionCall, wrapper.returnType, callId, wrapper.id));
  edit.rewrite(terminator, returned ? Op.ReturnValue : Op.Return, returned ? [returned] : []);
}

/** A value that the terminator's function could return there, or 0. */
export function supplyReturnValue({ module, sites, supply }: Proposer, terminator: Placed): Id {
  const { fn } = terminator.block;
  if (returnsVoid(fn)) return 0;
  const existing = sites.valueOfType(fn.returnType, terminator);
  return existing?.id ?? (isPlainData(module, fn.returnType) ? supply.zero(fn.returnType, true) : 0);
}

/** A terminator with one of the opcodes that is not wrapped yet. Where there is none, a new dead block gets one. */
export function drawTerminator(proposer: Proposer, opcodes: readonly Op[]): Placed | undefined {
  const { sites, choose, take } = proposer;
  const existing = sites.withOpcode(opcodes, ({ block, opcode }) => !startsWith(block.fn, opcode));
  if (existing || opcodes.length === 0) return existing;
  const opcode = choose.oneOf(opcodes);
  if (opcode !== Op.Unreachable && !proposer.module.withOpcode(Op.EntryPoint).some(isFragment)) return undefined;
  const host = sites.block((block) => canHostExit(block) && (opcode === Op.Unreachable || isFragmentOnly(block.fn)));
  const dead = host && addDeadBlockAfter(proposer, host);
  if (!dead) return undefined;
  const exit = { blockId: dead.id, opcode, returnValueId: 0 };
  return take('replace_branch_from_dead_block_with_exit', exit) ? (dead.terminator as Placed) : undefined;
}

function canHostExit(block: Block): boolean {
  return canBeCut(block) && !block.fn.constructs.isInAnyContinue(block);
}

function isFragmentOnly(fn: SpirvFunction): boolean {
  const entryPoints = entryPointsReaching(fn);
  return entryPoints.length > 0 && entryPoints.every(isFragment);
}
