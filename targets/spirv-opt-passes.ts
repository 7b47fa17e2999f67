// What is known of spirv-opt's passes. One that is not here is taken to keep a module's meaning, in any order.
import { Capability, Decoration, Op } from '../spirv/enums.generated.ts';
import type { Module } from '../spirv/module.ts';
import type { Configuration } from './target.ts';

const flags = (names: string): string[] => names.split(/\s+/).map((name) => `--${name}`);

export const nameOfPass = (word: string): string => word.replace(/=.*/s, '');

/** Those that most modules give something to do, and that every release since 2023 has. */
export const COMMON_PASSES =
  flags(`ccp cfg-cleanup code-sink combine-access-chains compact-ids convert-local-access-chains
  copy-propagate-arrays eliminate-dead-branches eliminate-dead-code-aggressive eliminate-dead-const
  eliminate-dead-functions eliminate-dead-inserts eliminate-dead-variables eliminate-local-single-block
  eliminate-local-single-store fix-func-call-param flatten-decorations fold-spec-const-op-composite if-conversion
  inline-entry-points-exhaustive local-redundancy-elimination loop-fission loop-fusion loop-invariant-code-motion
  loop-peeling loop-unroll loop-unroll-partial loop-unswitch merge-blocks merge-return private-to-local
  reduce-load-size redundancy-elimination remove-duplicates remove-unused-interface-variables scalar-replacement
  simplify-instructions ssa-rewrite strength-reduction strip-debug unify-const vector-dce wrap-opkill`);

/** Releases take these, but their help does not list them. */
export const UNLISTED_PASSES = flags(`convert-to-untyped eliminate-dead-members fix-opextinst-opcodes fix-storage-class
  inline-entry-points-opaque interpolate-fixup remove-dont-inline`);

/** Older names of other passes. Drawn too, they would give each bug of those a second finding. */
export const ALIASES = flags('eliminate-insert-extract eliminate-local-multi-store strip-reflect');

/** The arguments to draw from. An empty one stands for the pass's default. */
export const ARGUMENTS: Readonly<Record<string, readonly string[]>> = {
  '--loop-fission': ['1', '4', '16'],
  '--loop-fusion': ['64', '1000'],
  '--loop-unroll-partial': ['2', '3', '4'],
  '--modify-maximal-reconvergence': ['remove'],
  '--reduce-load-size': ['', '', '1.1'],
  '--scalar-replacement': ['', '0', '4'],
  '--set-spec-const-default-value': ['0:2', '1:1', '1:true'],
  '--switch-descriptorset': ['0:7'],
};

/** Most passes have little to do until calls are inlined and variables are values. */
export const OPENING = flags(
  'wrap-opkill eliminate-dead-branches merge-return inline-entry-points-exhaustive ssa-rewrite',
);

/** Passes whose documentation asks for another to be run just before them. */
const PRECONDITIONS: Readonly<Record<string, string>> = {
  '--merge-return': '--eliminate-dead-branches',
  '--legalize-multidim-array': '--combine-access-chains',
};

const CONSTANT_INDEXES = flags(
  'inline-entry-points-exhaustive replace-desc-array-access-using-var-index eliminate-dead-code-aggressive',
);

/** Passes that seldom find work unless these others have gone first. */
export const FEEDERS: Readonly<Record<string, Configuration>> = {
  '--convert-relaxed-to-half': ['--relax-float-ops'],
  '--descriptor-array-scalar-replacement': CONSTANT_INDEXES,
  '--descriptor-scalar-replacement': CONSTANT_INDEXES,
  '--resolve-binding-conflicts': ['--split-combined-image-sampler'],
  '--fold-spec-const-op-composite': ['--freeze-spec-const'],
};

function lacksPrecondition(pass: string, at: number, passes: Configuration): boolean {
  return Object.hasOwn(PRECONDITIONS, pass) && passes[at - 1] !== PRECONDITIONS[pass];
}

export function meetsPreconditions(passes: Configuration): boolean {
  return !passes.some(lacksPrecondition);
}

export function withPreconditions(passes: Configuration): Configuration {
  return passes.flatMap((pass, at) => (lacksPrecondition(pass, at, passes) ? [PRECONDITIONS[pass], pass] : pass));
}

type Test = (module: Module, passes: Configuration) => boolean;

const decorated = (module: Module, decoration: Decoration): number[] =>
  module.withOpcode(Op.Decorate).flatMap(({ operands }) => (operands[1] === decoration ? operands[0] : []));

const hasDecoration =
  (decoration: Decoration): Test =>
  (module) =>
    decorated(module, decoration).length > 0 ||
    module.withOpcode(Op.MemberDecorate).some(({ operands }) => operands[2] === decoration);

/** An array or a plain struct of resources. A decoration group may hide one. */
const hasCompositeResource: Test = (module) =>
  module.withOpcode(Op.DecorationGroup).length > 0 ||
  decorated(module, Decoration.Binding).some((variable) => {
    const pointee = module.definition(module.typeOf(variable))?.operands[1] ?? 0;
    const isBlock = [Decoration.Block, Decoration.BufferBlock].some((mark) =>
      decorated(module, mark).includes(pointee),
    );
    return !isBlock && [Op.TypeArray, Op.TypeRuntimeArray, Op.TypeStruct].some((op) => module.opcodeOf(pointee) === op);
  });

const hasImages: Test = (module) => module.withOpcode(Op.TypeImage).length > 0;

const isRelaxed: Test = (module, passes) =>
  module.withOpcode(Op.TypeFloat).length > 0 &&
  (passes.includes('--relax-float-ops') || hasDecoration(Decoration.RelaxedPrecision)(module, passes));

/** What a pass changes by design, and in which modules. Their results no longer follow from the seed's. */
const LICENCES: Readonly<Record<string, readonly [what: string, Test]>> = {
  '--convert-relaxed-to-half': ['precision', isRelaxed],
  '--convert-to-sampled-image': ['bindings', hasImages],
  '--descriptor-array-scalar-replacement': ['bindings', hasCompositeResource],
  '--descriptor-composite-scalar-replacement': ['bindings', hasCompositeResource],
  '--descriptor-scalar-replacement': ['bindings', hasCompositeResource],
  '--resolve-binding-conflicts': ['bindings', hasImages],
  '--set-spec-const-default-value': ['specialisation constants', hasDecoration(Decoration.SpecId)],
  '--struct-packing': ['offsets', hasDecoration(Decoration.Offset)],
  '--switch-descriptorset': ['bindings', hasDecoration(Decoration.DescriptorSet)],
};

/** Why the results of these passes on the module cannot be compared with its own, if they cannot. */
export function changeByDesign(passes: Configuration, module: () => Module): string | undefined {
  for (const name of passes.map(nameOfPass)) {
    const [what, test] = Object.hasOwn(LICENCES, name) ? LICENCES[name] : [];
    if (test?.(module(), passes)) return `${name} changes the ${what} by design`;
  }
  return undefined;
}

/** The modules that a pass is meant for, where that is not all. */
const DOMAINS: Readonly<Record<string, (module: Module) => boolean>> = {
  '--graphics-robust-access': (module) =>
    ![
      Capability.VariablePointers,
      Capability.VariablePointersStorageBuffer,
      Capability.RuntimeDescriptorArray,
      Capability.PhysicalStorageBufferAddresses,
    ].some((capability) => module.declares(capability)),
  // What these add is for SPIR-V 1.3 and later.
  '--amd-ext-to-khr': (module) => module.minorVersion >= 3,
  '--upgrade-memory-model': (module) => module.minorVersion >= 3,
  '--convert-to-untyped': (module) => module.minorVersion >= 3,
};

/** Leaves out the passes that are not meant for the module, so that the others still get their turn. */
export function suitedTo(passes: Configuration, module: () => Module): Configuration {
  return passes.filter((pass) => !Object.hasOwn(DOMAINS, pass) || DOMAINS[pass](module()));
}
