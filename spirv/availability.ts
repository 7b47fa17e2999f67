// Where an id may be used, and where code may go.
import type { Block } from './block.ts';
import { Op } from './enums.generated.ts';
import type { SpirvFunction } from './function.ts';
import type { Id, Instruction } from './instruction.ts';
import type { Module } from './module.ts';
import { isMerge } from './opcodes.ts';

/** Whether `a` is `b`, comes before it in one block (reachable or not), or is in a block that dominates `b`'s. */
export function instructionDominates(a: Instruction, b: Instruction): boolean {
  if (!a.block || !b.block) return false;
  if (a.block !== b.block) return a.block.dominates(b.block);
  return a === b || a.opcode === Op.Label || (b.opcode !== Op.Label && a.block.body.precedes(a, b));
}

/**
 * Whether a new instruction placed before `anchor` may use `id`. In an unreachable block that leaves only
 * globals, parameters and local variables. It says nothing of what `id` is: a type or a function passes.
 */
export function isAvailableBefore(module: Module, id: Id, anchor: Instruction): boolean {
  const definition = module.definition(id);
  if (!definition || !anchor.block) return false;
  if (!definition.block) return definition.opcode !== Op.FunctionParameter || definition.fn === anchor.block.fn;
  if (definition === anchor || definition.block.fn !== anchor.block.fn) return false;
  if (definition.opcode === Op.Variable && definition.block !== anchor.block) return true;
  return anchor.block.isReachable && instructionDominates(definition, anchor);
}

/** Whether operand `slot` of `user` may become `id`. An OpPhi uses its operand at the end of the predecessor. */
export function isAvailableAtUse(module: Module, id: Id, user: Instruction, slot: number): boolean {
  const definition = module.definition(id);
  if (!definition || !user.block) return false;
  if (!definition.block) return definition.opcode !== Op.FunctionParameter || definition.fn === user.block.fn;
  if (definition === user || !user.block.isReachable) return false;
  if (user.opcode !== Op.Phi) return instructionDominates(definition, user);
  const parent = module.block(user.operands[slot + 1]);
  return parent !== undefined && definition.block.dominates(parent);
}

/** Whether an ordinary instruction may go before `anchor`: not among OpPhis or variables, nor after a merge instruction. */
export function canInsertBefore(anchor: Instruction): boolean {
  if (!anchor.block || anchor.opcode === Op.Label) return false;
  if (anchor.previous && isMerge(anchor.previous.opcode)) return false;
  let at: Instruction | undefined = anchor;
  // Old-style debug instructions may stand among OpPhis and variables.
  while (at?.opcode === Op.ExtInst) at = at.next;
  return at?.opcode !== Op.Phi && !isVariable(at?.opcode);
}

function isVariable(opcode: Op | undefined): boolean {
  return opcode === Op.Variable || opcode === Op.UntypedVariableKHR;
}

/** The first place in a block where an ordinary instruction may go. */
export function firstInsertionPoint(block: Block): Instruction {
  let at = block.first;
  while (at.next && !canInsertBefore(at)) at = at.next;
  return at;
}

/** Whether cutting the block before `cut` would leave an OpSampledImage in another block than its use. */
export function partsSampledImageFromUse(module: Module, cut: Instruction): boolean {
  if (module.withOpcode(Op.SampledImage).length === 0) return false;
  for (let at = cut.previous; at; at = at.previous) {
    if (at.opcode !== Op.SampledImage) continue;
    if (module.usersOf(at.id).some((user) => user.block === cut.block && instructionDominates(cut, user))) return true;
  }
  return false;
}

/**
 * Whether each reachable block follows its dominator and each use in one is dominated by its definition.
 * It reads the whole function: use it inside `journal.trial`, after adding or removing an edge.
 */
export function keepsDominanceRules(fn: SpirvFunction): boolean {
  const { dominators, module } = fn;
  for (const block of fn.blocks) {
    if (!dominators.contains(block)) continue;
    if ((dominators.parentOf(block)?.index ?? -1) > block.index) return false;
    for (let user = block.body.first; user; user = user.next) {
      for (const slot of user.idSlots) {
        const definition = module.definition(user.operands[slot]);
        if (!definition?.block || definition.opcode === Op.Label) continue;
        const site = user.opcode === Op.Phi ? module.block(user.operands[slot + 1]) : block;
        if (site && dominators.contains(site) && !definition.block.dominates(site)) return false;
      }
    }
  }
  return true;
}
