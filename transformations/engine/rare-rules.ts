// Rules that few modules come under, but that almost any kind could break. Rather than teach them to every check, a
// step on such a module is tried, and refused if a rule no longer holds.

import type { Kind } from '../../proto/schema.ts';
import { hasDecoration } from '../../spirv/decorations.ts';
import { isRealUse } from '../../spirv/editor.ts';
import { Decoration, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { keepsLimits, nearsLimits } from '../../spirv/limits.ts';
import type { Module } from '../../spirv/module.ts';
import { isNonSemantic } from '../../spirv/non-semantic.ts';
import * as placement from '../../spirv/placement.ts';
import { storageClassOf } from '../../spirv/types.ts';
import { mayTraceIntoMatrix, tracesIntoMatrix } from './pointer-trace.ts';

interface RareRule extends placement.PlacementRule {
  readonly refusal: string;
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

const pointersStayOutOfMatrices: RareRule = {
  refusal: 'variable-pointer-is-traced-into-a-matrix',
  concerns: mayTraceIntoMatrix,
  holds: (module) => !tracesIntoMatrix(module),
};

const ALL: readonly RareRule[] = [
  roundingIsForStores,
  variablesComeFirst,
  pointersStayOutOfMatrices,
  { refusal: 'passes-a-universal-limit', concerns: nearsLimits, holds: keepsLimits },
  { refusal: 'parts-loop-control-from-branch', ...placement.loopControlPrecedesBranch },
  { refusal: 'loop-control-leaves-its-header', ...placement.loopControlHeadsLoop },
  { refusal: 'parts-motion-image-from-use', ...placement.motionImageStaysWithUses },
  { refusal: 'array-before-memory-is-saved', ...placement.memoryIsSavedBeforeArray },
  { refusal: 'parts-a-long-composite', ...placement.longCompositesStayWhole },
  { refusal: 'decoration-operand-follows-target', ...placement.decorationOperandsComeFirst },
  { refusal: 'changes-a-forward-reference', ...placement.forwardReferencesAreDeclared },
  { refusal: 'code-follows-a-graph', ...placement.graphsComeLast },
];

/** So few steps cannot take a module from well within a limit to beyond it. */
const STEPS_BETWEEN_SURVEYS = 64;

/** The rules that a variant has come under. An undo drops none, as a rule that is not needed only costs time. */
export class RareRules {
  readonly inForce: RareRule[] = [];
  private steps = 0;

  constructor(private readonly module: Module) {
    this.survey(ALL);
  }

  /** A new function may bring anything, and any step may declare a type. */
  noteApplied(kind: Kind): void {
    const isDue = ++this.steps % STEPS_BETWEEN_SURVEYS === 0 || kind === 'add_function';
    this.survey(isDue ? ALL : [pointersStayOutOfMatrices]);
  }

  /** A rule that the module breaks already is not one that its validator knows. */
  private survey(rules: readonly RareRule[]): void {
    const { module, inForce } = this;
    for (const rule of rules)
      if (!inForce.includes(rule) && rule.concerns(module) && rule.holds(module)) inForce.push(rule);
  }
}
