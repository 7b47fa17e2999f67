// What a compiler takes, where that is less than all of SPIR-V.
import { Op } from '../spirv/enums.generated.ts';
import { enumerantName, extendedGrammar, opcodeName } from '../spirv/grammar.ts';
import type { Id, Instruction } from '../spirv/instruction.ts';
import type { Module } from '../spirv/module.ts';
import { readModule } from '../spirv/read-module.ts';
import { componentOpcodeOf, isScalarType, isSigned } from '../spirv/types.ts';
import { WGSL } from './wgsl.ts';

export const DIALECT_NAMES = ['spir-v', 'wgsl'] as const;
export type DialectName = (typeof DIALECT_NAMES)[number];

/** As much of a type as a dialect cares for. Modules and programs that are being written can both tell it. */
export interface Shape {
  readonly kind: 'scalar' | 'vector' | 'other';
  /** Only for an integer or a vector of them. */
  readonly isSigned: boolean | undefined;
}

export type FormRule = (result: Shape, operands: readonly Shape[]) => boolean;

export interface Dialect {
  /** Instructions, those of GLSL.std.450 among them, and capabilities, by the names that a program's policy knows. */
  readonly lacks: ReadonlySet<string>;
  /** For the instructions that it has only on some types: whether it has them on these. */
  readonly forms: ReadonlyMap<string, FormRule>;
  /** Whatever else it lacks, such as a layout. */
  lacksUse(module: Module, at: Instruction): boolean;
}

export function dialectNamed(name: DialectName | undefined): Dialect | undefined {
  return name === 'wgsl' ? WGSL : undefined;
}

function nameOf(module: Module, { opcode, operands }: Instruction): string {
  if (opcode === Op.Capability) return enumerantName('Capability', operands[0]) ?? '';
  if (opcode !== Op.ExtInst) return opcodeName(opcode);
  return extendedGrammar(module.extendedSetName(operands[0]))?.instruction(operands[1])?.names[0] ?? '';
}

function shapeOf(module: Module, type: Id): Shape {
  const kind = isScalarType(module, type) ? 'scalar' : module.opcodeOf(type) === Op.TypeVector ? 'vector' : 'other';
  return { kind, isSigned: componentOpcodeOf(module, type) === Op.TypeInt ? isSigned(module, type) : undefined };
}

function obeys(rule: FormRule, module: Module, { typeId, operands, idSlots }: Instruction): boolean {
  const types = idSlots.map((slot) => module.typeOf(operands[slot])).filter(Boolean);
  const shapes = types.map((type) => shapeOf(module, type));
  return rule(shapeOf(module, typeId), shapes);
}

/** How many of the module's instructions are outside the dialect. */
export function straysIn(module: Module, { lacks, forms, lacksUse }: Dialect): number {
  let count = 0;
  module.forEachInstruction((at) => {
    const name = nameOf(module, at);
    const rule = forms.get(name);
    if (lacks.has(name) || (rule && !obeys(rule, module, at)) || lacksUse(module, at)) count++;
  });
  return count;
}

export function isInDialect(words: Uint32Array, name: DialectName | undefined): boolean {
  const dialect = dialectNamed(name);
  return !dialect || straysIn(readModule(words), dialect) === 0;
}
