import { Op } from '../enums.generated.ts';
import type { ValidationOptions } from '../environment.ts';
import type { SpirvFunction } from '../function.ts';
import type { Id, Instruction } from '../instruction.ts';
import type { Module } from '../module.ts';
import { componentCountOf, componentOpcodeOf, isSigned, widthOf } from '../types.ts';

/** What is wrong, or undefined. */
export type Complaint = string | undefined;

/** An instruction whose operands fit the grammar and whose ids are defined; or the operation of an OpSpecConstantOp. */
export interface CheckedInstruction {
  readonly module: Module;
  readonly validation: ValidationOptions;
  readonly instruction: Instruction;
  readonly fn: SpirvFunction | undefined;
  readonly type: Id;
  readonly operands: readonly number[];
}

export type Rule = (checked: CheckedInstruction) => Complaint;

/** Each row gives one rule to several opcodes. */
export type RuleTable = readonly (readonly [opcodes: readonly number[], rule: Rule])[];

/** A condition on a type, which may compare it with the instruction's other types. */
export interface Expectation {
  readonly description: string;
  holds(type: Id, checked: CheckedInstruction): boolean;
}

export function expectation(description: string, holds: Expectation['holds']): Expectation {
  return { description, holds };
}

/** A rule from what the result type and each operand's type must be. The last expectation covers any further operands. */
export function signature(result: Expectation, ...operands: readonly Expectation[]): Rule {
  return (checked) => {
    if (!result.holds(checked.type, checked)) return `its result must be ${result.description}`;
    for (let at = 0; at < checked.operands.length; at++) {
      const wanted = operands[Math.min(at, operands.length - 1)];
      const operand = checked.operands[at];
      if (!wanted.holds(checked.module.typeOf(operand), checked)) return `%${operand} must be ${wanted.description}`;
    }
    return undefined;
  };
}

export function both(first: Expectation, second: Expectation): Expectation {
  return expectation(
    `${first.description} ${second.description}`,
    (type, checked) => first.holds(type, checked) && second.holds(type, checked),
  );
}

export function ofOpcode(description: string, opcode: Op): Expectation {
  return expectation(description, (type, { module }) => module.opcodeOf(type) === opcode);
}

function madeOf(description: string, opcode: Op): Expectation {
  return expectation(description, (type, { module }) => componentOpcodeOf(module, type) === opcode);
}

export const ANY: Expectation = expectation('anything', () => true);
export const BOOL: Expectation = ofOpcode('a boolean scalar', Op.TypeBool);
export const INT: Expectation = ofOpcode('an integer scalar', Op.TypeInt);
export const FLOAT: Expectation = ofOpcode('a float scalar', Op.TypeFloat);
export const VECTOR: Expectation = ofOpcode('a vector', Op.TypeVector);
export const MATRIX: Expectation = ofOpcode('a matrix', Op.TypeMatrix);
export const POINTER: Expectation = ofOpcode('a pointer', Op.TypePointer);
export const BOOLS: Expectation = madeOf('a boolean scalar or vector', Op.TypeBool);
export const INTS: Expectation = madeOf('an integer scalar or vector', Op.TypeInt);
export const FLOATS: Expectation = madeOf('a float scalar or vector', Op.TypeFloat);
export const UINTS: Expectation = expectation(
  'an unsigned integer scalar or vector',
  (type, checked) => INTS.holds(type, checked) && !isSigned(checked.module, type),
);
export const AS_RESULT: Expectation = expectation('of the result type', (type, checked) => type === checked.type);
export const AS_FIRST: Expectation = expectation(
  'of the type of the first operand',
  (type, { module, operands }) => type === module.typeOf(operands[0]),
);
export const SAME_COUNT: Expectation = expectation(
  'with as many components as the result',
  (type, checked) => componentCountOf(checked.module, type) === componentCountOf(checked.module, checked.type),
);
export const SAME_SHAPE: Expectation = expectation(
  "of the result's size and width",
  (type, checked) =>
    SAME_COUNT.holds(type, checked) && widthOf(checked.module, type) === widthOf(checked.module, checked.type),
);

/** Whether the type comes from an extension, as cooperative matrices and untyped pointers do. Those bend most rules. */
export function isExtensionType(module: Module, type: Id): boolean {
  const opcode = module.opcodeOf(type);
  return opcode > Op.TypeForwardPointer || (type !== 0 && opcode === Op.Nop);
}

export function addressingModelOf(module: Module): number | undefined {
  return module.memoryModel.first?.operands[0];
}
