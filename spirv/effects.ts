// What an instruction or a call tree may do besides computing a result. Whatever is not known is assumed.

import { calleesOf } from './call-graph.ts';
import { isDebugSet } from './debug/debug-info.ts';
import { hasDecoration } from './decorations.ts';
import { Decoration, Glsl, MemoryAccess, Op, StorageClass } from './enums.generated.ts';
import { perFunction, type SpirvFunction } from './function.ts';
import { coreGrammar } from './grammar.ts';
import type { Id, Instruction } from './instruction.ts';
import type { Module } from './module.ts';
import { derivesPointer, endsInvocation, FIRST_EXTENSION_OPCODE, isBranch, isExtInst, isReturn } from './opcodes.ts';
import { elementCountOf, elementTypeOf, holdsDecoration, pointeeOf } from './types.ts';

export enum Effect {
  None = 0,
  /** Reads or writes a variable of the function that the instruction is in. */
  ReadsLocal = 1,
  WritesLocal = 2,
  /** Reads or writes any other memory, through a parameter too. */
  Reads = 4,
  Writes = 8,
  /** Its number and order can be seen: atomics, barriers, volatile accesses, emitted vertices, rays. */
  Ordered = 16,
  /** Depends on which invocations run it together: derivatives, implicit LOD, barriers, subgroup operations. */
  Convergent = 32,
  /** Kills, terminates or demotes the invocation. */
  Ends = 64,
  /** Is undefined for some operands, or may not finish: divisions, unproved indexes, loops, OpUnreachable. */
  Partial = 128,
  Unknown = 255,
}

/** The variable, parameter or other origin that a pointer is derived from by access chains and copies. */
export function rootOfPointer(module: Module, pointer: Id): Instruction | undefined {
  let at = module.definition(pointer);
  while (at && derivesPointer(at.opcode)) at = module.definition(at.operands[0]);
  return at;
}

/** Whether memory reached through the pointer may be volatile by a decoration on its variable or type. */
export function isVolatilePointer(module: Module, pointer: Id): boolean {
  const root = rootOfPointer(module, pointer);
  if (!root || (root.opcode === Op.Variable && root.operands[0] === StorageClass.Function)) return false;
  return (
    hasDecoration(module, root.id, Decoration.Volatile) ||
    holdsDecoration(module, pointeeOf(module, root.typeId), Decoration.Volatile)
  );
}

/** Whether every index of an access chain is a constant within its bounds. */
export function isProvedInBounds(module: Module, { operands }: Instruction): boolean {
  let type = pointeeOf(module, module.typeOf(operands[0]));
  for (let at = 1; at < operands.length; at++) {
    const index = module.definition(operands[at]);
    if (index?.opcode !== Op.Constant || index.operands[1] || index.operands[0] >= elementCountOf(module, type))
      return false;
    type = elementTypeOf(module, type, index.operands[0]);
  }
  return true;
}

/** The effects of one instruction. Those of a call are its whole call tree's. */
export function effectsOf(module: Module, instruction: Instruction): Effect {
  if (instruction.opcode !== Op.FunctionCall) return ownEffects(module, instruction);
  const callee = module.function(instruction.operands[0]);
  return callee ? effectsOfCalling(callee) : Effect.Unknown;
}

/** What a caller can see of a call to `fn`. Function control flags are only claims, so they are not read. */
export function effectsOfCalling(fn: SpirvFunction): Effect {
  if (fn.treeEffects !== undefined) return fn.treeEffects;
  const opened = new Set<SpirvFunction>();
  for (const pending = [fn]; pending.length > 0; ) {
    const at = pending[pending.length - 1];
    if (at.treeEffects !== undefined) pending.pop();
    else if (opened.has(at)) {
      let effects = effectsOfBody(at);
      // A callee is still open only where calls go round in a circle.
      for (const callee of calleesOf(at)) effects |= callee.treeEffects ?? Effect.Unknown;
      at.treeEffects = effects & ~(Effect.ReadsLocal | Effect.WritesLocal);
    } else {
      opened.add(at);
      for (const callee of calleesOf(at))
        if (callee.treeEffects === undefined && !opened.has(callee)) pending.push(callee);
    }
  }
  return effectsOfCalling(fn);
}

const effectsOfBody = perFunction(({ module, blocks }): Effect => {
  let effects = blocks.length === 0 ? Effect.Unknown : Effect.None;
  for (const block of blocks) {
    // A kernel's loop has no merge instruction, but some edge of it runs backwards.
    if (!module.isShader && block.successors.some(({ index }) => index <= block.index)) effects |= Effect.Partial;
    for (let at = block.body.first; at; at = at.next)
      if (at.opcode !== Op.FunctionCall) effects |= ownEffects(module, at);
  }
  return effects;
});

function access(module: Module, pointer: Id, writes: boolean, mask = 0): Effect {
  const root = rootOfPointer(module, pointer);
  const ordered =
    mask & (MemoryAccess.Volatile | MemoryAccess.MakePointerAvailable | MemoryAccess.MakePointerVisible)
      ? Effect.Ordered
      : 0;
  if (root?.opcode === Op.Variable && root.block) return ordered | (writes ? Effect.WritesLocal : Effect.ReadsLocal);
  const traced = root?.opcode === Op.Variable || root?.opcode === Op.FunctionParameter;
  // A pointer from a select, a phi or memory may be null, or may point to a local.
  const untraced = traced ? 0 : Effect.Partial | (writes ? Effect.WritesLocal : Effect.ReadsLocal);
  return (
    ordered |
    untraced |
    (isVolatilePointer(module, pointer) ? Effect.Ordered : 0) |
    (writes ? Effect.Writes : Effect.Reads)
  );
}

function ownEffects(module: Module, instruction: Instruction): Effect {
  const { opcode, operands } = instruction;
  switch (opcode) {
    case Op.Load:
      return access(module, operands[0], false, operands[1]);
    case Op.Store:
      return access(module, operands[0], true, operands[2]);
    case Op.CopyMemory:
      return (
        access(module, operands[0], true, operands[2]) |
        access(module, operands[1], false) |
        (operands.length > 3 ? Effect.Ordered : 0)
      );
    case Op.AccessChain:
    case Op.InBoundsAccessChain:
      return isProvedInBounds(module, instruction) ? Effect.None : Effect.Partial;
    default:
      return isExtInst(opcode) ? extendedEffects(module, instruction) : opcodeEffects(opcode);
  }
}

function extendedEffects(module: Module, { operands }: Instruction): Effect {
  const set = module.extendedSetName(operands[0]);
  if (isDebugSet(set)) return Effect.None;
  if (set !== 'GLSL.std.450') return Effect.Unknown;
  switch (operands[1]) {
    case Glsl.Modf:
    case Glsl.Frexp:
      return access(module, operands[3], true);
    case Glsl.InterpolateAtCentroid:
    case Glsl.InterpolateAtSample:
    case Glsl.InterpolateAtOffset:
      return Effect.Reads | Effect.Convergent;
    default:
      return Effect.None;
  }
}

/** Whether it is an instruction of a debug-information set, whose operands have rules of their own. */
export function isDebugInstruction(module: Module, { opcode, operands }: Instruction): boolean {
  return isExtInst(opcode) && isDebugSet(module.extendedSetName(operands[0]));
}

const knownEffects = new Map<Op, Effect>();

function opcodeEffects(opcode: Op): Effect {
  let effects = knownEffects.get(opcode);
  if (effects === undefined) {
    effects = classify(opcode);
    knownEffects.set(opcode, effects);
  }
  return effects;
}

function classify(opcode: Op): Effect {
  // A whole workgroup must reach the same one, which hands on its payload.
  if (opcode === Op.EmitMeshTasksEXT) return Effect.Ends | Effect.Ordered | Effect.Convergent | Effect.Reads;
  if (endsInvocation(opcode) || opcode === Op.DemoteToHelperInvocation) return Effect.Ends | Effect.Ordered;
  if (isBranch(opcode) || isReturn(opcode)) return Effect.None;
  switch (opcode) {
    case Op.Nop:
    case Op.Undef:
    case Op.Variable:
    case Op.Phi:
    case Op.SelectionMerge:
    case Op.ArrayLength:
    case Op.SampledImage:
    case Op.Image:
    case Op.PtrEqual:
    case Op.PtrNotEqual:
      return Effect.None;
    case Op.UDiv:
    case Op.SDiv:
    case Op.UMod:
    case Op.SRem:
    case Op.SMod:
    case Op.VectorExtractDynamic:
    case Op.VectorInsertDynamic:
    case Op.ConvertFToU:
    case Op.ConvertFToS:
    case Op.PtrAccessChain:
    case Op.InBoundsPtrAccessChain:
    case Op.ImageTexelPointer:
    case Op.LoopMerge:
    case Op.Unreachable:
      return Effect.Partial;
    case Op.ImageWrite:
      return Effect.Writes | Effect.Partial;
    default:
      return classifyByCategory(opcode);
  }
}

function classifyByCategory(opcode: Op): Effect {
  const spec = coreGrammar.instruction(opcode);
  const isCore = opcode < FIRST_EXTENSION_OPCODE;
  switch (spec?.category) {
    case 'Arithmetic':
    case 'Bit':
    case 'Composite':
    case 'Conversion':
    case 'Relational_and_Logical':
      return isCore ? Effect.None : Effect.Unknown;
    case 'Derivative':
      return Effect.Convergent;
    case 'Image':
      if (!isCore) return Effect.Unknown;
      return (
        Effect.Reads |
        (/ImplicitLod|QueryLod/.test(spec.names[0]) ? Effect.Convergent : 0) |
        (/Fetch|Read/.test(spec.names[0]) ? Effect.Partial : 0)
      );
    case 'Non-Uniform':
      return Effect.Convergent | Effect.Partial;
    case 'Atomic':
      return Effect.Reads | Effect.Writes | Effect.Ordered;
    default:
      return Effect.Unknown & ~(isCore ? Effect.Ends : 0);
  }
}
