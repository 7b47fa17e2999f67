import { Op } from '../../../../spirv/enums.generated.ts';
import type { Id } from '../../../../spirv/instruction.ts';
import type { Module } from '../../../../spirv/module.ts';
import { componentCountOf, componentOpcodeOf, isSigned, widthOf } from '../../../../spirv/types.ts';

/** A type, told in a way that does not need the module to declare it yet. */
export interface Shape {
  /** The opcode of the type, or of a vector's component type. */
  readonly sort: Op;
  readonly width: number;
  readonly signed: boolean;
  readonly lanes: number;
  /** The id of a matrix, array or struct type; else 0. */
  readonly aggregate: Id;
}

export interface Value extends Shape {
  readonly id: Id;
}

export function boolShape(lanes = 1): Shape {
  return { sort: Op.TypeBool, width: 0, signed: false, lanes, aggregate: 0 };
}

export function intShape(width = 32, signed = false, lanes = 1): Shape {
  return { sort: Op.TypeInt, width, signed, lanes, aggregate: 0 };
}

export function floatShape(width = 32, lanes = 1): Shape {
  return { sort: Op.TypeFloat, width, signed: false, lanes, aggregate: 0 };
}

export function aggregateShape(sort: Op, aggregate: Id): Shape {
  return { sort, width: 0, signed: false, lanes: 1, aggregate };
}

export function withLanes({ sort, width, signed }: Shape, lanes: number): Shape {
  return { sort, width, signed, lanes, aggregate: 0 };
}

/** The integer shape of the same size with that sign. */
export function withSign({ width, lanes }: Shape, signed: boolean): Shape {
  return intShape(width, signed, lanes);
}

export function shapeOf(module: Module, type: Id): Shape {
  const sort = componentOpcodeOf(module, type);
  if (sort > Op.TypeFloat) return aggregateShape(sort, type);
  const lanes = componentCountOf(module, type);
  // A long vector may have one lane, and is then no scalar.
  if (lanes === 1 && module.opcodeOf(type) === Op.TypeVector) return aggregateShape(Op.TypeVector, type);
  return { sort, width: widthOf(module, type), signed: isSigned(module, type), lanes, aggregate: 0 };
}

export function valueWith(id: Id, { sort, width, signed, lanes, aggregate }: Shape): Value {
  return { sort, width, signed, lanes, aggregate, id };
}

export function existingValue(module: Module, id: Id): Value {
  return valueWith(id, shapeOf(module, module.typeOf(id)));
}

export const isBool = ({ sort }: Shape): boolean => sort === Op.TypeBool;
export const isInt = ({ sort }: Shape): boolean => sort === Op.TypeInt;
export const isInt32 = (shape: Shape): boolean => isInt(shape) && shape.width === 32;
export const isFloat = ({ sort }: Shape): boolean => sort === Op.TypeFloat;
export const isScalarOrVector = ({ aggregate }: Shape): boolean => aggregate === 0;
export const isScalar = (shape: Shape): boolean => isScalarOrVector(shape) && shape.lanes === 1;
export const isVector = ({ lanes }: Shape): boolean => lanes > 1;

export function signBitOf({ width }: Shape): bigint {
  return 1n << BigInt(width - 1);
}
