// When a callee may work on a copy of what a pointer argument points to.

import { callTreeOf } from '../../../spirv/call-graph.ts';
import { hasDecoration } from '../../../spirv/decorations.ts';
import { Effect, effectsOfCalling, isProvedInBounds, isVolatilePointer } from '../../../spirv/effects.ts';
import { Decoration, Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { derivesPointer } from '../../../spirv/opcodes.ts';
import { holdsDecoration, isOwnClass, isSmallData, pointeeOf, storageClassOf } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import type { Placed } from '../../engine/descriptors.ts';
import { linkageHazard } from '../../shared/calls/signature.ts';
import { isConstantMemory, isMemoryObject, type Pointer, pointerOf } from '../../shared/pointers/pointers.ts';
import { mayBeAliased } from './aliasing.ts';
import { calleeOf } from './call-sites.ts';
import { alwaysAccesses, type PointerUse, useOfPointer } from './pointer-use.ts';

export interface Copying {
  readonly call: Placed;
  readonly callee: SpirvFunction;
  readonly pointer: Pointer;
  /** Every operand of the call that is this pointer. They share one temporary. */
  readonly slots: readonly number[];
  readonly copiesIn: boolean;
  readonly copiesOut: boolean;
  /** Whether the parameter's class is one that a temporary cannot have. */
  readonly needsClone: boolean;
}

/** The most scalars and vectors that a temporary holds. */
const LARGEST_COPY = 256;

export function checkCopying(context: Context, call: Placed, argumentIndex: number): Verdict<Copying> {
  const { module } = context;
  const pointer = pointerOf(module, call.operands[argumentIndex + 1] ?? 0);
  const callee = calleeOf(module, call);
  if (!pointer) return refuse('not-a-pointer-argument');
  if (callee.blocks.length === 0 || module.hasUnknownOpcodes) return refuse('callee-is-unknown');
  const slots = call.idSlots.filter((slot) => call.operands[slot] === pointer.id);
  const parameters = callee.parameters.filter((_, at) => slots.includes(at + 1));
  const { typeId } = parameters[0];
  const isCopyable =
    isSmallData(module, pointer.pointee, LARGEST_COPY) && isSmallData(module, pointeeOf(module, typeId), LARGEST_COPY);
  if (!isCopyable || parameters.some((parameter) => parameter.typeId !== typeId)) return refuse('cannot-be-copied');

  const isWatched = (id: Id): boolean => isCoherent(module, id) || isVolatilePointer(module, id);
  const uses = parameters.map(({ id }) => useOfPointer(module, id));
  const needsOriginal = ({ escapes, aliases }: PointerUse): boolean => escapes || [...aliases].some(isWatched);
  if (isWatched(pointer.root.id) || uses.some(needsOriginal)) return refuse('callee-needs-the-original');
  const reads = uses.some((use) => use.reads);
  const writes = uses.some((use) => use.writes);
  const needsClone = !isOwnClass(storageClassOf(module, typeId));
  if (needsClone && (uses.some((use) => use.passesOnPart) || [...callTreeOf(callee)].some(linkageHazard)))
    return refuse('callee-cannot-be-cloned');
  if ((reads || writes) && mayBeAliased(context, call, slots, writes)) return refuse('may-be-aliased');

  const always = (opcodes: readonly Op[], orPart = false): boolean =>
    parameters.some((at) => alwaysAccesses(at, opcodes, orPart));
  const calleeHas = (effects: number): boolean => (effectsOfCalling(callee) & effects) !== 0;
  const planFor = (copiesIn: boolean) =>
    accept({ call, callee, pointer, slots, copiesIn, copiesOut: writes, needsClone });
  if (!isShared(context, pointer)) {
    if (writes && !isOwnClass(pointer.storageClass)) return refuse('memory-is-read-only');
    const isSurelyThere =
      isInBounds(module, pointer.id) || (!calleeHas(Effect.Ends) && always([Op.Load, Op.Store], true));
    if (isSurelyThere) return planFor(true);
    return reads || writes ? refuse('may-be-out-of-bounds') : planFor(false);
  }
  // Other invocations must not be able to tell: no access is added, and none moves past a barrier or a kill.
  if ((reads || writes) && calleeHas(Effect.Ordered | Effect.Ends)) return refuse('callee-synchronises');
  if (writes ? !always([Op.Store]) : reads && !always([Op.Load])) return refuse('may-race');
  return planFor(reads);
}

/** Before legalization, a Function parameter may stand for any memory. */
function isShared({ module, validation }: Context, pointer: Pointer): boolean {
  if (validation.beforeHlslLegalization && pointer.root.opcode !== Op.Variable) return true;
  return !isOwnClass(pointer.storageClass) && !isConstantMemory(module, pointer);
}

function isCoherent(module: Module, pointer: Id): boolean {
  const pointee = pointeeOf(module, module.typeOf(pointer));
  return hasDecoration(module, pointer, Decoration.Coherent) || holdsDecoration(module, pointee, Decoration.Coherent);
}

/** A parameter is in bounds only where no caller can have passed an access chain for it. */
function isInBounds(module: Module, pointer: Id): boolean {
  let at = module.definition(pointer) as Instruction;
  for (; derivesPointer(at.opcode); at = module.definition(at.operands[0]) as Instruction)
    if (!isProvedInBounds(module, at)) return false;
  if (at.opcode !== Op.FunctionParameter) return at.opcode === Op.Variable;
  const fn = at.fn as SpirvFunction;
  const slot = fn.parameters.indexOf(at) + 1;
  return (
    module.isShader &&
    !fn.isEntryPoint &&
    fn.calls.every(({ operands }) => isMemoryObject(module.definition(operands[slot]) as Instruction))
  );
}
