import type { Kind } from '../../proto/schema.ts';
import type { Step } from '../../proto/sequence.ts';
import { applyStep, checkEntry } from '../../replay/replayer.ts';
import { Capability } from '../../spirv/enums.generated.ts';
import type { Module } from '../../spirv/module.ts';
import { CONDITIONAL_DECLARATIONS } from '../../spirv/opcodes.ts';
import { handlesStayWithUses, partedHandlesIn } from '../../spirv/placement.ts';
import type { Context } from '../../transformations/engine/context.ts';
import { type Dialect, straysIn } from '../dialects.ts';
import { defeatsPeer } from './peer-limits.ts';

/** Kinds that only declare something or change a hint. */
const LEAVES_CODE: ReadonlySet<Kind> = new Set<Kind>([
  'add_constant_boolean',
  'add_constant_composite',
  'add_constant_null',
  'add_constant_scalar',
  'add_local_variable',
  'add_type_array',
  'add_type_boolean',
  'add_type_float',
  'add_type_function',
  'add_type_int',
  'add_type_matrix',
  'add_type_pointer',
  'add_type_struct',
  'add_type_vector',
  'adjust_branch_weights',
  'set_selection_control',
]);

/** Kinds that only add code or hints. They move, copy and rename nothing, so ids that we cannot see stay right. */
const ADDITIVE: ReadonlySet<Kind> = new Set<Kind>([
  ...LEAVES_CODE,
  'access_chain',
  'add_synonym',
  'composite_construct',
  'composite_extract',
  'equation_instruction',
  'invert_comparison_operator',
  'replace_id_with_synonym',
  'swap_commutable_operands',
  'vector_shuffle',
]);

/** Their instructions take only images that come straight from a load of a decorated variable. */
const TRACING_IMAGES: readonly Capability[] = [
  Capability.TextureSampleWeightedQCOM,
  Capability.TextureBlockMatchQCOM,
  Capability.TextureBlockMatch2QCOM,
];

/** Which steps a variant of this module must do without, beyond what each kind's check refuses. */
export function restrictionFor(
  context: Context,
  { portable, dialect }: { readonly portable?: boolean | undefined; readonly dialect?: Dialect | undefined },
): (step: Step) => boolean {
  const { module } = context;
  // Such a module is several in one, and only specialisation settles which of its declarations exist.
  if (
    CONDITIONAL_DECLARATIONS.some((opcode) => module.withOpcode(opcode).length > 0) ||
    module.declares(Capability.SpecConditionalINTEL)
  )
    return () => true;
  const tracesImages = TRACING_IMAGES.some((capability) => module.declares(capability));
  const onlyAdds = module.hasUnknownOpcodes || tracesImages || lacksParameters(module);
  return (step) =>
    (tracesImages && step.kind === 'replace_id_with_synonym') ||
    (onlyAdds && !ADDITIVE.has(step.kind)) ||
    (dialect !== undefined &&
      (mixesSignedness(module, step) || addsTo(() => straysIn(module, dialect), context, step))) ||
    (!LEAVES_CODE.has(step.kind) &&
      handlesStayWithUses.concerns(module) &&
      addsTo(() => partedHandlesIn(module), context, step)) ||
    (portable === true && defeatsPeer(context, step));
}

/** The step is tried, so this holds for every kind. The faults that the seed has may stay. */
function addsTo(faults: () => number, context: Context, step: Step): boolean {
  const { module } = context;
  const { refusal, plan } = checkEntry(context, step);
  if (refusal !== undefined) return false;
  const after = module.journal.trial(() => {
    applyStep(context, step, plan);
    return faults();
  });
  return after > 0 && after > faults();
}

/** spirv-val lets a function leave out parameters that its type has, until something calls it. */
function lacksParameters(module: Module): boolean {
  return module.functions.some(
    ({ definition, parameters }) =>
      module.definition(definition.operands[1])?.operands.length !== parameters.length + 1,
  );
}

/** WGSL has no operation on one signed and one unsigned operand. */
function mixesSignedness(module: Module, step: Step): boolean {
  if (step.kind === 'record_synonymous_constants') {
    const { constant1Id, constant2Id } = (step as Step<'record_synonymous_constants'>).message;
    return module.typeOf(constant1Id) !== module.typeOf(constant2Id);
  }
  if (step.kind !== 'replace_id_with_synonym') return false;
  const { idUseDescriptor, synonymousId } = (step as Step<'replace_id_with_synonym'>).message;
  return module.typeOf(idUseDescriptor.idOfInterest) !== module.typeOf(synonymousId);
}
