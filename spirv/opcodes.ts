import { Op } from './enums.generated.ts';
import { coreGrammar } from './grammar.ts';
import type { Instruction } from './instruction.ts';

/** Opcodes from here on come from extensions, though a later version may have adopted one. */
export const FIRST_EXTENSION_OPCODE = 4096;

/** Each stands among its unconditional counterparts, but has other operands. */
export const CONDITIONAL_DECLARATIONS: readonly Op[] = [
  Op.ConditionalCapabilityINTEL,
  Op.ConditionalExtensionINTEL,
  Op.ConditionalEntryPointINTEL,
];

export function isBranch(opcode: Op): boolean {
  return opcode === Op.Branch || opcode === Op.BranchConditional || opcode === Op.Switch;
}

export function isReturn(opcode: Op): boolean {
  return opcode === Op.Return || opcode === Op.ReturnValue;
}

/** A terminator that ends the invocation, or the shader stage's work, instead of returning. */
export function endsInvocation(opcode: Op): boolean {
  switch (opcode) {
    case Op.Kill:
    case Op.TerminateInvocation:
    case Op.TerminateRayKHR:
    case Op.IgnoreIntersectionKHR:
    case Op.EmitMeshTasksEXT:
    case Op.AbortKHR:
      return true;
    default:
      return false;
  }
}

export function isTerminator(opcode: Op): boolean {
  return opcode >= Op.Branch && (opcode <= Op.Unreachable || endsInvocation(opcode));
}

export function isMerge(opcode: Op): boolean {
  return opcode === Op.LoopMerge || opcode === Op.SelectionMerge;
}

/** The opcode whose list of operands this one goes on with, if it is such a continuation. */
export function continuedOpcodeOf(opcode: Op): Op | undefined {
  switch (opcode) {
    case Op.TypeStructContinuedINTEL:
      return Op.TypeStruct;
    case Op.ConstantCompositeContinuedINTEL:
      return Op.ConstantComposite;
    case Op.SpecConstantCompositeContinuedINTEL:
      return Op.SpecConstantComposite;
    case Op.CompositeConstructContinuedINTEL:
      return Op.CompositeConstruct;
    default:
      return undefined;
  }
}

/** Whether nothing, not even a line, may stand between it and the instruction before it. */
export function isTiedToPrevious({ opcode, previous }: Instruction): boolean {
  if (opcode >= FIRST_EXTENSION_OPCODE) return continuedOpcodeOf(opcode) !== undefined;
  return (
    previous !== undefined && isBranch(opcode) && (isMerge(previous.opcode) || previous.opcode === Op.LoopControlINTEL)
  );
}

export function isAccessChain(opcode: Op): boolean {
  return opcode === Op.AccessChain || opcode === Op.InBoundsAccessChain;
}

/** Where its first operand is a pointer, the result points into the same object. */
export function derivesPointer(opcode: Op): boolean {
  return isAccessChain(opcode) || opcode === Op.CopyObject;
}

export function isTypeDeclaration(opcode: Op): boolean {
  if (opcode < Op.TypeForwardPointer) return opcode >= Op.TypeVoid;
  const spec = coreGrammar.instruction(opcode);
  return spec?.hasResult === true && spec.names[0].startsWith('OpType');
}

/** A constant whose value is known now, unlike a specialisation constant. */
export function isFixedConstant(opcode: Op): boolean {
  return opcode >= Op.ConstantTrue && opcode <= Op.ConstantNull;
}

export function isSpecConstant(opcode: Op): boolean {
  return opcode >= Op.SpecConstantTrue && opcode <= Op.SpecConstantOp;
}

export function isConstant(opcode: Op): boolean {
  return isFixedConstant(opcode) || isSpecConstant(opcode);
}

export function isName(opcode: Op): boolean {
  return opcode === Op.Name || opcode === Op.MemberName;
}

/** Decorates the id in its first operand, or one of that id's members. */
export function isDirectDecoration(opcode: Op): boolean {
  switch (opcode) {
    case Op.Decorate:
    case Op.MemberDecorate:
    case Op.DecorateId:
    case Op.DecorateString:
    case Op.MemberDecorateString:
    case Op.MemberDecorateIdEXT:
      return true;
    default:
      return false;
  }
}

export function isAnnotation(opcode: Op): boolean {
  return (opcode >= Op.DecorationGroup && opcode <= Op.GroupMemberDecorate) || isDirectDecoration(opcode);
}

export function isExtInst(opcode: Op): boolean {
  return opcode === Op.ExtInst || opcode === Op.ExtInstWithForwardRefsKHR;
}

/** The component of an OpVectorShuffle that picks no lane. */
export const UNDEFINED_LANE = 0xffffffff;
