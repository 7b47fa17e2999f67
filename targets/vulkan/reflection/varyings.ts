// What passes between two stages: inputs, outputs and payloads.
import type { NumberType } from '../../../interpreter/interface.ts';
import { unsupported } from '../../../interpreter/machine/halt.ts';
import { decorationValue, hasDecoration, WHOLE } from '../../../spirv/decorations.ts';
import { BuiltIn, Decoration, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import {
  componentCountOf,
  componentOpcodeOf,
  containsType,
  elementCountOf,
  elementTypeOf,
  isSigned,
  pointeeOf,
  widthOf,
} from '../../../spirv/types.ts';
import type { PipelineStage } from '../stages.ts';
import { arrayLengthOf } from './constants.ts';

/** One scalar or vector of a varying. A vector that takes two locations has a slot for each component. */
export interface Slot {
  /** The indexes that lead to it from the varying's type. */
  readonly path: readonly number[];
  readonly type: NumberType | 'bool';
  readonly count: number;
  /** -1 for a built-in. */
  readonly location: number;
  readonly builtIn: BuiltIn | undefined;
}

export interface Varying {
  readonly variable: Id;
  /** The type for one vertex or primitive. */
  readonly type: Id;
  /** How many vertices or primitives the variable holds, if it is an array of them. */
  readonly length: number | undefined;
  readonly isPatch: boolean;
  readonly isPerPrimitive: boolean;
  readonly isBuiltIn: boolean;
  readonly slots: readonly Slot[];
}

/** The built-ins that one stage hands to the next, for each vertex. */
export const VERTEX_BUILT_INS = [BuiltIn.Position, BuiltIn.PointSize, BuiltIn.ClipDistance, BuiltIn.CullDistance];

/** Far more than any device has locations for. */
const MAX_SLOTS = 1024;
/** A payload may be large, so only the start of each of its arrays has slots. */
const PAYLOAD_ELEMENTS = 4;

const CLASSIC: readonly PipelineStage[] = [
  'vertex',
  'tessellation-control',
  'tessellation-evaluation',
  'geometry',
  'fragment',
];

/** The stages that have more than built-ins. */
const LINKED: Readonly<Partial<Record<StorageClass, readonly PipelineStage[]>>> = {
  [StorageClass.Input]: CLASSIC,
  [StorageClass.Output]: [...CLASSIC, 'mesh'],
};

const ARRAYED: Readonly<Partial<Record<StorageClass, readonly PipelineStage[]>>> = {
  [StorageClass.Input]: ['tessellation-control', 'tessellation-evaluation', 'geometry'],
  [StorageClass.Output]: ['tessellation-control', 'mesh'],
};

/** That of a scalar, or of a vector's components. */
export function numberTypeOf(module: Module, type: Id): NumberType {
  const kind = componentOpcodeOf(module, type) === Op.TypeFloat ? 'f' : isSigned(module, type) ? 'i' : 'u';
  return `${kind}${widthOf(module, type)}` as NumberType;
}

function slotsOf(module: Module, variable: Id, whole: Id, mostElements: number): Slot[] {
  const slots: Slot[] = [];
  let location = 0;
  let builtIn: BuiltIn | undefined;
  const qualify = (id: Id, member: number): void => {
    location = decorationValue(module, id, Decoration.Location, member) ?? location;
    builtIn = decorationValue(module, id, Decoration.BuiltIn, member) ?? builtIn;
  };
  const visit = (type: Id, path: readonly number[]): void => {
    const opcode = module.opcodeOf(type);
    if (slots.length > MAX_SLOTS) unsupported('so large an input, output or payload');
    if (opcode === Op.TypeArray || opcode === Op.TypeMatrix || opcode === Op.TypeStruct) {
      const length =
        opcode === Op.TypeArray ? Math.min(arrayLengthOf(module, type), mostElements) : elementCountOf(module, type);
      for (let index = 0; index < length; index++) {
        qualify(type, index);
        visit(elementTypeOf(module, type, index), [...path, index]);
      }
      return;
    }
    if (opcode > Op.TypeVector) unsupported('an input, output or payload that holds other things than numbers');
    const name = componentOpcodeOf(module, type) === Op.TypeBool ? 'bool' : numberTypeOf(module, type);
    const count = componentCountOf(module, type);
    const add = (at: readonly number[], size: number, step: number): unknown =>
      slots.push({
        path: at,
        type: name,
        count: size,
        location: builtIn === undefined ? location + step : -1,
        builtIn,
      });
    const isSplit = name.endsWith('64') && count > 2;
    if (isSplit) for (let index = 0; index < count; index++) add([...path, index], 1, index >> 1);
    else add(path, count, 0);
    location += isSplit ? 2 : 1;
  };
  qualify(variable, WHOLE);
  visit(whole, []);
  return slots;
}

export function varyingOf(module: Module, stage: PipelineStage, { id, typeId, operands }: Instruction): Varying {
  const storage: StorageClass = operands[0];
  const declared = pointeeOf(module, typeId);
  const has = (decoration: Decoration): boolean =>
    hasDecoration(module, id, decoration) ||
    containsType(module, declared, (part) => hasDecoration(module, part.id, decoration));
  const [isPatch, builtIn] = [has(Decoration.Patch), decorationValue(module, id, Decoration.BuiltIn)];
  const isForEach = !isPatch && (builtIn === undefined || VERTEX_BUILT_INS.includes(builtIn));
  const isArrayed = (isForEach && ARRAYED[storage]?.includes(stage)) || has(Decoration.PerVertexKHR);
  if (isArrayed && module.opcodeOf(declared) !== Op.TypeArray)
    unsupported('an input or output for each vertex that is no array');
  // spirv-val checks this for some stages only, and reducing a module may take either decoration away.
  const isPlaced = has(Decoration.BuiltIn) || (has(Decoration.Location) && LINKED[storage]?.includes(stage));
  if (storage in LINKED && !isPlaced)
    unsupported('an input or output that is neither a built-in nor at a location of its stage');
  const type = isArrayed ? elementTypeOf(module, declared, 0) : declared;
  return {
    variable: id,
    type,
    length: isArrayed ? arrayLengthOf(module, declared) : undefined,
    isPatch,
    isPerPrimitive: has(Decoration.PerPrimitiveEXT),
    isBuiltIn: has(Decoration.BuiltIn),
    slots: slotsOf(module, id, type, storage in ARRAYED ? Number.POSITIVE_INFINITY : PAYLOAD_ELEMENTS),
  };
}

export const slotsIn = (varyings: readonly Varying[]): Slot[] => varyings.flatMap(({ slots }) => slots);
