// Which values and operations a synonym may rest on.
import { hasDecoration } from '../../spirv/decorations.ts';
import { Effect, effectsOf, isProvedInBounds, rootOfPointer } from '../../spirv/effects.ts';
import { Capability, Decoration, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isAccessChain, isConstant } from '../../spirv/opcodes.ts';
import { componentOpcodeOf, isBlockType, pointeeOf } from '../../spirv/types.ts';

export const UNDEFINED_LANE = 0xffffffff;
/** How many instructions a proof may look at. */
const PROOF_SIZE = 24;

const FLOAT_CONTROLS = [
  Capability.DenormPreserve,
  Capability.DenormFlushToZero,
  Capability.SignedZeroInfNanPreserve,
  Capability.FloatControls2,
];

/** Whether the module asks for subnormals or NaNs to be treated in one way, so that even `x * 1.0` can be told from `x`. */
export function hasStrictFloats(module: Module): boolean {
  return !module.isShader || FLOAT_CONTROLS.some((capability) => module.declares(capability));
}

/** Whether a short proof shows that every use of `id` sees the same, defined bits. */
export function isSurelyDefined(module: Module, id: Id): boolean {
  const reached = [id];
  for (const next of reached) {
    const definition = module.definition(next);
    if (!definition || reached.length > PROOF_SIZE) return false;
    if (definition.opcode === Op.Load) {
      if (!readsSuppliedMemory(module, definition)) return false;
    } else if (isTotal(module, definition)) {
      for (const slot of definition.idSlots) {
        const operand = definition.operands[slot];
        if (module.typeOf(operand) !== 0 && !reached.includes(operand)) reached.push(operand);
      }
    } else return false;
    if (definition.block && hasDecoration(module, next, Decoration.RelaxedPrecision)) return false;
  }
  return true;
}

function readsSuppliedMemory(module: Module, { operands: [pointer] }: Instruction): boolean {
  const root = rootOfPointer(module, pointer);
  if (root?.opcode !== Op.Variable) return false;
  for (let at = module.definition(pointer); at && at !== root; at = module.definition(at.operands[0])) {
    if (isAccessChain(at.opcode) && !isProvedInBounds(module, at)) return false;
  }
  const [storageClass] = root.operands;
  if (storageClass === StorageClass.Input || storageClass === StorageClass.PushConstant) return true;
  return storageClass === StorageClass.Uniform && isBlockType(module, pointeeOf(module, root.typeId));
}

/** Whether the result is defined whenever the operands are. */
function isTotal(module: Module, instruction: Instruction): boolean {
  const { opcode, operands } = instruction;
  if (isConstant(opcode)) return opcode !== Op.SpecConstantOp;
  if (opcode === Op.VectorShuffle) return !operands.includes(UNDEFINED_LANE);
  // Synonymous floats may differ in their bits.
  if (opcode === Op.Bitcast) return componentOpcodeOf(module, module.typeOf(operands[0])) === Op.TypeInt;
  const mayOvershift = opcode >= Op.ShiftRightLogical && opcode <= Op.BitFieldUExtract && !isBitwise(opcode);
  const isComputation = opcode === Op.Phi || (opcode >= Op.VectorExtractDynamic && opcode <= Op.BitCount);
  return isComputation && !mayOvershift && effectsOf(module, instruction) === Effect.None;
}

export function isBitwise(opcode: Op): boolean {
  return opcode >= Op.BitwiseOr && opcode <= Op.Not;
}
