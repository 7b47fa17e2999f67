// The specification's universal limits, as far as an edit can lengthen or deepen what they count. `isFresh` sees to
// the id bound.
import { Op } from './enums.generated.ts';
import type { SpirvFunction } from './function.ts';
import type { Id, Instruction } from './instruction.ts';
import type { Module } from './module.ts';

export const MAX_MEMBERS = 16_383;
export const MAX_PARAMETERS = 255;
export const MAX_INDEXES = 255;
const MAX_CASES = 16_383;
const MAX_STRUCT_DEPTH = 255;
const MAX_CONSTRUCT_DEPTH = 1023;
const MAX_GLOBAL_VARIABLES = 65_535;
const MAX_LOCAL_VARIABLES = 524_287;
const MAX_WORD_COUNT = 65_535;

/** A count up to this share of its limit leaves room for any one step, which at most doubles it, and for many small ones. */
const SAFE_SHARE = 1 / 4;

/** For each opcode with a list of operands: how many words come before the list, and how long it may be. */
const LISTS: readonly (readonly [opcode: Op, before: number, most: number])[] = [
  [Op.TypeStruct, 0, MAX_MEMBERS],
  [Op.TypeFunction, 1, MAX_PARAMETERS],
  [Op.AccessChain, 1, MAX_INDEXES],
  [Op.InBoundsAccessChain, 1, MAX_INDEXES],
  [Op.PtrAccessChain, 2, MAX_INDEXES],
  [Op.InBoundsPtrAccessChain, 2, MAX_INDEXES],
  [Op.CompositeExtract, 1, MAX_INDEXES],
  [Op.CompositeInsert, 2, MAX_INDEXES],
  [Op.Phi, 0, MAX_WORD_COUNT - 3],
  [Op.EntryPoint, 0, MAX_WORD_COUNT - 1],
  [Op.GroupDecorate, 0, MAX_WORD_COUNT - 1],
  [Op.GroupMemberDecorate, 0, MAX_WORD_COUNT - 1],
];

export function keepsLimits(module: Module): boolean {
  return fullestShare(module) <= 1;
}

/** Whether a few steps might take the module past a limit. A deep type invites a long list of indexes. */
export function nearsLimits(module: Module): boolean {
  const aggregates = [Op.TypeStruct, Op.TypeArray, Op.TypeRuntimeArray];
  return shareOfDepth(module, aggregates, MAX_INDEXES) > SAFE_SHARE || fullestShare(module) > SAFE_SHARE;
}

/** The greatest share of a limit that the module uses. Counts that are plainly within the safe share are left out. */
function fullestShare(module: Module): number {
  let share = shareOfDepth(module, [Op.TypeStruct], MAX_STRUCT_DEPTH);
  for (const [opcode, before, most] of LISTS)
    for (const { operands } of module.withOpcode(opcode)) share = Math.max(share, (operands.length - before) / most);
  for (const { idSlots } of module.withOpcode(Op.Switch)) share = Math.max(share, (idSlots.length - 2) / MAX_CASES);
  for (const fn of module.functions) {
    if (fn.blocks.length > SAFE_SHARE * MAX_CONSTRUCT_DEPTH)
      share = Math.max(share, deepestBlock(fn) / MAX_CONSTRUCT_DEPTH);
  }
  const variables = [module.withOpcode(Op.Variable), module.withOpcode(Op.UntypedVariableKHR)];
  const count = variables[0].length + variables[1].length;
  if (count <= SAFE_SHARE * MAX_GLOBAL_VARIABLES) return share;
  const locals = variables.flat().filter(({ block }: Instruction) => block).length;
  return Math.max(share, locals / MAX_LOCAL_VARIABLES, (count - locals) / MAX_GLOBAL_VARIABLES);
}

/** How deep the types with these opcodes nest directly in one another, as a share of `most`. 0 if they are few. */
function shareOfDepth(module: Module, opcodes: readonly Op[], most: number): number {
  if (opcodes.reduce((count, opcode) => count + module.withOpcode(opcode).length, 0) <= SAFE_SHARE * most) return 0;
  const depths = new Map<Id, number>();
  let deepest = 0;
  for (let at = module.globals.first; at; at = at.next) {
    if (!opcodes.includes(at.opcode)) continue;
    let depth = 1;
    for (const part of at.operands) depth = Math.max(depth, 1 + (depths.get(part) ?? 0));
    depths.set(at.id, depth);
    deepest = Math.max(deepest, depth);
  }
  return deepest / most;
}

/** As spirv-val counts: a loop that is its own continue target lies one deeper, and so does all that follows it. */
function deepestBlock({ structuralDominators: tree, blocks }: SpirvFunction): number {
  const depths = new Uint32Array(blocks.length);
  let deepest = 0;
  for (const block of tree.order) {
    const parent = tree.parentOf(block);
    if (!parent) continue;
    const { continueOf, mergeOf } = block;
    if (continueOf) depths[block.index] = 1 + depths[(continueOf === block ? parent : continueOf).index];
    else if (mergeOf) depths[block.index] = depths[mergeOf.index];
    else depths[block.index] = depths[parent.index] + (parent.merge ? 1 : 0);
    deepest = Math.max(deepest, depths[block.index]);
  }
  return deepest;
}
