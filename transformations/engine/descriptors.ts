// How messages point at instructions and operands, and carry id maps.
import type { IdUseDescriptor, InstructionDescriptor, UInt32Pair } from '../../proto/messages.generated.ts';
import type { Block } from '../../spirv/block.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';

/** An instruction in the body of a block. */
export type Placed = Instruction & { readonly block: Block };

/** The instruction that a descriptor means: so many matches of its opcode on from a base id, in the base's block. */
export function locate(module: Module, descriptor: InstructionDescriptor): Placed | undefined {
  const base = module.definition(descriptor.baseInstructionResultId);
  if (!base?.block) return undefined;
  let toSkip = descriptor.numOpcodesToIgnore;
  for (let at = base.opcode === Op.Label ? base.block.body.first : base; at; at = at.next) {
    if (at.opcode === descriptor.targetInstructionOpcode && toSkip-- === 0) return at as Placed;
  }
  return undefined;
}

/** The instruction that defines `id`, if that stands in the body of a block. */
export function placedDefinition(module: Module, id: Id): Placed | undefined {
  const definition = module.definition(id);
  return definition?.block && definition.opcode !== Op.Label ? (definition as Placed) : undefined;
}

/** Describes an instruction of a block by the nearest result id at or before it. */
export function descriptorOf(instruction: Instruction): InstructionDescriptor {
  let skipped = 0;
  let base: Instruction | undefined = instruction;
  while (base?.id === 0) {
    base = base.previous;
    if (base?.opcode === instruction.opcode) skipped++;
  }
  return {
    baseInstructionResultId: base ? base.id : (instruction.block as Block).id,
    targetInstructionOpcode: instruction.opcode,
    numOpcodesToIgnore: skipped,
  };
}

export interface Use {
  readonly user: Placed;
  /** The position in `user.operands`. */
  readonly slot: number;
}

export function locateUse(module: Module, descriptor: IdUseDescriptor): Use | undefined {
  const user = locate(module, descriptor.enclosingInstruction);
  if (!user) return undefined;
  const index = descriptor.inOperandIndex;
  // Descriptors count operands, and the literals of a 64-bit OpSwitch take two words each.
  const slot = user.opcode === Op.Switch && index > 1 ? user.idSlots[(index + 1) / 2] : index;
  return user.operands[slot] === descriptor.idOfInterest && user.idSlots.includes(slot) ? { user, slot } : undefined;
}

export function useDescriptorOf(user: Instruction, slot: number): IdUseDescriptor {
  const inOperandIndex = user.opcode === Op.Switch && slot > 1 ? 2 * user.idSlots.indexOf(slot) - 1 : slot;
  return { idOfInterest: user.operands[slot], enclosingInstruction: descriptorOf(user), inOperandIndex };
}

/** Where a key repeats, the last pair wins. */
export function mapOfPairs(pairs: readonly UInt32Pair[]): Map<Id, Id> {
  const map = new Map<Id, Id>();
  for (const { first, second } of pairs) map.set(first, second);
  return map;
}

/** Pairs each key with a value of its own, such as a fresh id. */
export function pairsFor(keys: Iterable<Id>, secondFor: (key: Id) => Id): UInt32Pair[] {
  const pairs: UInt32Pair[] = [];
  for (const first of keys) pairs.push({ first, second: secondFor(first) });
  return pairs;
}

export function secondsOf(pairs: readonly UInt32Pair[]): Id[] {
  return pairs.map(({ second }) => second);
}
