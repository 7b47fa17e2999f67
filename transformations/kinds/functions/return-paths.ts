// The way from each return of a function, out of the loops around it, to the function's end.

import type { UInt32Pair } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { isReturn } from '../../../spirv/opcodes.ts';
import { HANDLE_TYPES } from '../../../spirv/placement.ts';
import {
  containsType,
  hasLogicalPointers,
  hasVariablePointers,
  holdsStorageOnlyType,
  isPointerType,
} from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { mapOfPairs } from '../../engine/descriptors.ts';
import { isUsedIn } from '../../shared/graph/new-edges.ts';
import { isValueOfTypeBefore } from '../../shared/values/usable-values.ts';

export interface LoopExit {
  readonly header: Block;
  readonly merge: Block;
  /** The blocks that will branch to `merge` on their way out: returns, and the merge blocks of inner loops. By id. */
  readonly arrivals: Block[];
}

/** The reachable returns by id, and the loops that they leave, deepest first and then by id. */
export function returnPathsOf(fn: SpirvFunction): { returns: Block[]; exits: LoopExit[] } {
  const { constructs } = fn;
  const returns = returningBlocksOf(fn).filter((block) => block.isReachable);
  const byHeader = new Map<Block, LoopExit>();
  const pending = returns.slice();
  for (const from of pending) {
    const header = constructs.loopOf(from);
    if (!header) continue;
    const known = byHeader.get(header);
    if (known) known.arrivals.push(from);
    else {
      const merge = header.mergeBlock as Block;
      byHeader.set(header, { header, merge, arrivals: [from] });
      pending.push(merge);
    }
  }
  const exits = [...byHeader.values()];
  for (const blocks of [returns, ...exits.map(({ arrivals }) => arrivals)]) blocks.sort((a, b) => a.id - b.id);
  exits.sort((a, b) => constructs.depthOf(b.merge) - constructs.depthOf(a.merge) || a.merge.id - b.merge.id);
  return { returns, exits };
}

/** Whether something that is used after the loop is defined in a block that an arrival may skip. */
export function strandsValues(exit: LoopExit): boolean {
  const { header, merge } = exit;
  const { module, constructs } = merge.fn;
  // spirv-fuzz goes by this alone, which also bars uses in unreachable code but misses those in an outer loop.
  const isInSomeLoop = ({ block, opcode }: Instruction): boolean =>
    !block || block === header || (block === merge && opcode === Op.Phi) || constructs.loopOf(block) !== undefined;
  const isStranded = ({ id, opcode }: Instruction): boolean =>
    id !== 0 &&
    (!module.usersOf(id).every(isInSomeLoop) ||
      (opcode !== Op.Label && isUsedIn(module, id, (site) => merge.dominates(site))));
  return someSkipped(exit, isStranded);
}

/** Whether an arrival may skip something that has a name or a decoration, on which spirv-fuzz crashes. */
export function skipsAnnotatedId(exit: LoopExit): boolean {
  const { module } = exit.merge.fn;
  return someSkipped(exit, ({ id }) => id !== 0 && module.usersOf(id).some(({ block }) => !block));
}

/** Tests the instructions that dominate the merge block now, but not every arrival. */
function someSkipped({ merge, arrivals }: LoopExit, test: (at: Instruction) => boolean): boolean {
  const { dominators } = merge.fn;
  const isSkipped = (block: Block): boolean => !arrivals.every((from) => block.dominates(from));
  for (let block = dominators.parentOf(merge); block && isSkipped(block); block = dominators.parentOf(block)) {
    if ([block.label, ...block.body.toArray()].some(test)) return true;
  }
  return false;
}

/** Whether an OpPhi may have a type that a function returns. */
export function suitsPhiType({ module }: Context, type: Id): boolean {
  const isOpaque = ({ opcode }: Instruction): boolean => HANDLE_TYPES.includes(opcode);
  if (isPointerType(module, type)) return !hasLogicalPointers(module) || hasVariablePointers(module);
  return !containsType(module, type, isOpaque) && !holdsStorageOnlyType(module, type);
}

/** The first global, parameter or result of the entry block that has the type; else 0. */
function firstValueOfType({ module, parameters, entry }: SpirvFunction, type: Id): Id {
  let first: Instruction | undefined;
  for (const at of module.withType(type))
    if (at.list === module.globals && (!first || module.globals.precedes(at, first))) first = at;
  return (first ?? [...parameters, ...entry.body.toArray()].find(({ typeId }) => typeId === type))?.id ?? 0;
}

/** What stands for the result on paths that do not return; 0 if nothing can. */
export function returnValuePlaceholder(fn: SpirvFunction, wanted: Id): Id {
  if (!fn.module.definition(wanted)) return firstValueOfType(fn, fn.returnType);
  return isValueOfTypeBefore(fn.module, wanted, fn.returnType, fn.entry.terminator) ? wanted : 0;
}

/** What each OpPhi of the merge block takes on returning paths; undefined if one has nothing that fits. */
export function placeholdersFor({ merge, arrivals }: LoopExit, pairs: readonly UInt32Pair[]): Id[] | undefined {
  const { fn, predecessors } = merge;
  const wanted = mapOfPairs(pairs);
  const newcomers = arrivals.filter((from) => !predecessors.includes(from));
  const placeholders: Id[] = [];
  for (const phi of merge.phis) {
    const id = wanted.get(phi.id) ?? firstValueOfType(fn, phi.typeId);
    const fitsBefore = (anchor: Instruction): boolean => isValueOfTypeBefore(fn.module, id, phi.typeId, anchor);
    const fits = fn.module.definition(id) ? fitsBefore(phi) : firstValueOfType(fn, phi.typeId) !== 0;
    if (!fits || !newcomers.every(({ terminator }) => fitsBefore(terminator))) return undefined;
    placeholders.push(id);
  }
  return placeholders;
}

export function returningBlocksOf({ blocks }: SpirvFunction): Block[] {
  return blocks.filter(({ terminator }) => isReturn(terminator.opcode));
}
