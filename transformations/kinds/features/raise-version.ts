import { callTreeOf, interfaceOf } from '../../../spirv/call-graph.ts';
import { hasDecoration } from '../../../spirv/decorations.ts';
import { Decoration, Dim, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { newestMinorVersionOf, vulkanEnvironmentsFor } from '../../../spirv/environment.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import { enumerantName } from '../../../spirv/grammar.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import { type Module, versionWord } from '../../../spirv/module.ts';
import { hasExplicitLayout, isOwnClass } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { readsHelperInvocation } from '../../shared/calls/stages.ts';

const NEWEST = 6;
/** How many buffer blocks the proposer converts to make way for SPIR-V 1.4. */
const MAX_CONVERSIONS = 16;

/**
 * Declares a newer version of SPIR-V, which compilers treat differently and which opens its features to later steps.
 * From 1.4 on each entry point lists every global variable that it uses.
 *
 * Meaning is preserved: it refuses a module with anything that the newer version has dropped or redefined.
 * It reads the whole module, but can apply only six times to one.
 */
export const raiseVersion = defineTransformation({
  kind: 'raise_version',
  summary: 'Declares a newer version of SPIR-V.',
  weight: 2,
  freshIds: () => [],

  check({ module, validation: { targetEnv } }, { minorVersion }) {
    if (minorVersion <= module.minorVersion || minorVersion > NEWEST) return refuse('not-a-newer-version');
    const refusal = versionRefusal(module, minorVersion);
    if (refusal) return refuse(refusal);
    if (targetEnv && minorVersion > newestMinorVersionOf(targetEnv))
      return accept(undefined, 'too-new-for-environment');
    return accept(undefined, minorVersion === NEWEST && hasShiftingBuiltIns(module) && 'built-in-changes-meaning');
  },

  apply({ module, edit }, _, { minorVersion }) {
    if (module.minorVersion < 4 && minorVersion >= 4) {
      for (const entryPoint of module.entryPoints.toArray()) {
        const listed = interfaceOf(entryPoint);
        const all = new Set([...listed, ...variablesOf(module.function(entryPoint.operands[1]) as SpirvFunction)]);
        edit.setOperands(entryPoint, [
          ...entryPoint.operands.slice(0, entryPoint.operands.length - listed.length),
          ...all,
        ]);
      }
    }
    edit.setHeader('version', versionWord(minorVersion));
  },

  propose({ context, module, choose, take, enable }) {
    const environment =
      context.validation.targetEnv ?? (module.isShader && vulkanEnvironmentsFor(module.minorVersion)[0]);
    const newest = environment ? newestMinorVersionOf(environment) : 0;
    if (newest <= module.minorVersion) return undefined;
    const minorVersion = choose.chance() ? newest : choose.between(module.minorVersion + 1, newest);
    if (minorVersion >= 4 && hasBufferBlock(module)) {
      if (module.minorVersion < 3) take('raise_version', { minorVersion: 3 });
      for (let left = MAX_CONVERSIONS; left > 0 && hasBufferBlock(module) && enable('use_storage_buffer_class'); )
        left--;
    }
    return { minorVersion };
  },
});

function versionRefusal(module: Module, minor: number): string | undefined {
  const passes = (version: number): boolean => module.minorVersion < version && minor >= version;
  const has = (opcode: Op, test: (instruction: Instruction) => boolean = () => true): boolean =>
    module.withOpcode(opcode).some(test);
  // We cannot list the variables that instructions of extensions declare or hide.
  if (passes(4) && (module.hasUnknownOpcodes || has(Op.UntypedVariableKHR))) return 'unknown-variables';
  if (passes(4) && hasBufferBlock(module)) return 'has-buffer-block';
  if ((passes(4) && has(Op.AtomicCompareExchangeWeak)) || (passes(6) && has(Op.LessOrGreater)))
    return 'opcode-is-dropped';
  if (
    passes(5) &&
    has(Op.TypePointer, ({ operands }) => isOwnClass(operands[0]) && hasExplicitLayout(module, operands[1]))
  ) {
    return 'variable-has-a-layout';
  }
  if (!passes(6)) return undefined;
  if (has(Op.BranchConditional, ({ operands }) => operands[1] === operands[2])) return 'branch-targets-are-equal';
  const samplesBuffer = ({ operands }: Instruction): boolean =>
    module.definition(operands[0])?.operands[1] === Dim.Buffer;
  return has(Op.TypeSampledImage, samplesBuffer) ? 'sampled-image-of-buffer' : undefined;
}

function hasBufferBlock(module: Module): boolean {
  const isMarked = ({ id }: Instruction): boolean => hasDecoration(module, id, Decoration.BufferBlock);
  return module.withOpcode(Op.TypeStruct).some(isMarked) || module.withOpcode(Op.DecorationGroup).some(isMarked);
}

/** Under SPIR-V 1.6, Vulkan may vary the subgroup size and lets HelperInvocation change. */
function hasShiftingBuiltIns(module: Module): boolean {
  const isOfSubgroups = ({ operands: [capability] }: Instruction): boolean =>
    /Group|Subgroup/.test(enumerantName('Capability', capability) ?? '');
  return readsHelperInvocation(module) || module.withOpcode(Op.Capability).some(isOfSubgroups);
}

/** The global variables that a call tree mentions, itself or through other globals. */
function variablesOf(fn: SpirvFunction): Id[] {
  const { module } = fn;
  const users = new Set(flatMapped([...callTreeOf(fn)], (reached) => reached.instructions()));
  for (const { operands, idSlots } of users) {
    for (const slot of idSlots) {
      const definition = module.definition(operands[slot]);
      if (definition && !definition.fn) users.add(definition);
    }
  }
  const isGlobal = ({ opcode, operands }: Instruction): boolean =>
    opcode === Op.Variable && operands[0] !== StorageClass.Function;
  return [...users].filter(isGlobal).map(({ id }) => id);
}
