// Rules that few seeds come under, but that almost any kind could break. Rather than teach them to every check, a
// step on such a seed is tried, and refused if a rule no longer holds.

import { hasDecoration } from '../../spirv/decorations.ts';
import { isRealUse } from '../../spirv/editor.ts';
import { Decoration, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isNonSemantic } from '../../spirv/non-semantic.ts';
import { storageClassOf } from '../../spirv/types.ts';

export interface RareRule {
  readonly refusal: string;
  concerns(seed: Module): boolean;
  holds(module: Module): boolean;
}

const SHARED_MEMORY: readonly (StorageClass | undefined)[] = [
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.Uniform,
  StorageClass.PushConstant,
  StorageClass.Input,
  StorageClass.Output,
];

function roundedValuesOf(module: Module): Id[] {
  return module.annotations
    .toArray()
    .flatMap(({ opcode, operands }) => (opcode === Op.GroupDecorate ? operands.slice(1) : operands.slice(0, 1)))
    .filter((id) => module.typeOf(id) !== 0 && hasDecoration(module, id, Decoration.FPRoundingMode));
}

function mayUseRounded(module: Module, user: Instruction): boolean {
  const { opcode, operands } = user;
  if (opcode === Op.Store) return SHARED_MEMORY.includes(storageClassOf(module, module.typeOf(operands[0])));
  return opcode === Op.FConvert || !isRealUse(user) || isNonSemantic(module, user);
}

/** In a shader, a conversion with a rounding mode serves only to be stored in a buffer or an interface variable. */
const roundingIsForStores: RareRule = {
  refusal: 'rounded-value-is-not-stored',
  concerns: (seed) => seed.withOpcode(Op.FConvert).length > 0 && seed.isShader && roundedValuesOf(seed).length > 0,
  holds: (module) =>
    roundedValuesOf(module).every(
      (id) => module.opcodeOf(id) === Op.FConvert && module.usersOf(id).every((user) => mayUseRounded(module, user)),
    ),
};

function opensWithNonSemantic({ module, header }: SpirvFunction): boolean {
  return header.toArray().some((instruction) => isNonSemantic(module, instruction));
}

/** A non-semantic instruction may stand before a function's first block, but then no local variable may follow. */
const variablesComeFirst: RareRule = {
  refusal: 'variable-after-non-semantic-instruction',
  concerns: (seed) => seed.functions.some(opensWithNonSemantic),
  holds: (module) => !module.functions.some((fn) => opensWithNonSemantic(fn) && fn.entry.first.opcode === Op.Variable),
};

/** A rule that the seed itself breaks is not one that its validator knows. */
export function rareRulesFor(seed: Module): RareRule[] {
  return [roundingIsForStores, variablesComeFirst].filter((rule) => rule.concerns(seed) && rule.holds(seed));
}
