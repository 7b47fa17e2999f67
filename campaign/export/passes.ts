// A finding's flags for spirv-opt, vetted, and the classes that SPIRV-Tools has for them.
import { InputError } from '../../files/input-error.ts';
import type { ValidationOptions } from '../../spirv/environment.ts';
import type { Reproducer } from './reproducer.ts';

/** In a configuration, this stands for a call that names no environment. */
const NO_ENVIRONMENT = '--target-env=spv1.6';
/** None of these names a file. */
const HARMLESS_FLAG = /^(-Os?|--[a-z][a-z\d-]*(=[\w.:]+)?)$/;
/** The program's own switches, which its library does not take in a list of passes. */
const SWITCH =
  /^--(preserve-|skip-|print-all|time-report|max-id-bound|target-env|validate-after-all|before-hlsl|relax-(struct|logical)|.*-block-layout|help|version)/;

/** A class in source/opt/passes.h, then its constructor's arguments, where `N` is the flag's number. */
const PASS_CLASSES: Readonly<Record<string, string>> = {
  ccp: 'CCPPass',
  'cfg-cleanup': 'CFGCleanupPass',
  'code-sink': 'CodeSinkingPass',
  'combine-access-chains': 'CombineAccessChains',
  'compact-ids': 'CompactIdsPass',
  'convert-local-access-chains': 'LocalAccessChainConvertPass',
  'copy-propagate-arrays': 'CopyPropagateArrays',
  'eliminate-dead-branches': 'DeadBranchElimPass',
  'eliminate-dead-code-aggressive': 'AggressiveDCEPass',
  'eliminate-dead-const': 'EliminateDeadConstantPass',
  'eliminate-dead-functions': 'EliminateDeadFunctionsPass',
  'eliminate-dead-inserts': 'DeadInsertElimPass',
  'eliminate-dead-members': 'EliminateDeadMembersPass',
  'eliminate-dead-variables': 'DeadVariableElimination',
  'eliminate-local-multi-store': 'SSARewritePass',
  'eliminate-local-single-block': 'LocalSingleBlockLoadStoreElimPass',
  'eliminate-local-single-store': 'LocalSingleStoreElimPass',
  'fix-func-call-param': 'FixFuncCallArgumentsPass',
  'flatten-decorations': 'FlattenDecorationPass',
  'fold-spec-const-op-composite': 'FoldSpecConstantOpAndCompositePass',
  'if-conversion': 'IfConversion',
  'inline-entry-points-exhaustive': 'InlineExhaustivePass',
  'local-redundancy-elimination': 'LocalRedundancyEliminationPass',
  'loop-fission=N': 'LoopFissionPass size_t{N}',
  'loop-fusion=N': 'LoopFusionPass size_t{N}',
  'loop-invariant-code-motion': 'LICMPass',
  'loop-peeling': 'LoopPeelingPass',
  'loop-unroll': 'LoopUnroller',
  'loop-unroll-partial=N': 'LoopUnroller false N',
  'loop-unswitch': 'LoopUnswitchPass',
  'merge-blocks': 'BlockMergePass',
  'merge-return': 'MergeReturnPass',
  'private-to-local': 'PrivateToLocalPass',
  'reduce-load-size': 'ReduceLoadSize 0.9',
  'redundancy-elimination': 'RedundancyEliminationPass',
  'remove-duplicates': 'RemoveDuplicatesPass',
  'remove-unused-interface-variables': 'RemoveUnusedInterfaceVariablesPass',
  'scalar-replacement': 'ScalarReplacementPass 0u',
  'scalar-replacement=N': 'ScalarReplacementPass uint32_t{N}',
  'simplify-instructions': 'SimplificationPass',
  'ssa-rewrite': 'SSARewritePass',
  'strength-reduction': 'StrengthReductionPass',
  'strip-debug': 'StripDebugInfoPass',
  'unify-const': 'UnifyConstantPass',
  'vector-dce': 'VectorDCE',
  'wrap-opkill': 'WrapOpKill',
};

export function passClassOf(flag: string): { name: string; args: string[] } | undefined {
  const [, pass, number] = /^--([a-z-]+)(?:=(0|[1-9]\d{0,8}))?$/.exec(flag) ?? [];
  const key = number ? `${pass}=N` : pass;
  if (!Object.hasOwn(PASS_CLASSES, key)) return undefined;
  const [name, ...args] = PASS_CLASSES[key].split(' ');
  return { name, args: args.map((argument) => argument.replace('N', number)) };
}

/** The rules that spirv-opt was told, and that its output is held to. */
export function validationFor({ configuration, seed }: Reproducer): ValidationOptions {
  const { targetEnv, ...relaxations } = seed.validation;
  return configuration.includes(NO_ENVIRONMENT) ? relaxations : seed.validation;
}

export function flagsOf({ folder, configuration }: Reproducer): string[] {
  const odd = configuration.find((word) => !HARMLESS_FLAG.test(word));
  if (odd !== undefined)
    throw new InputError(`${folder}: a finding may not pass ${JSON.stringify(odd)} on to spirv-opt`);
  return configuration.filter((word) => word !== NO_ENVIRONMENT);
}

/** For a test that calls the optimiser as a library. */
export function passesOf(reproducer: Reproducer): string[] {
  const flags = flagsOf(reproducer);
  const odd = flags.find((flag) => SWITCH.test(flag));
  if (odd === undefined) return flags;
  throw new InputError(`${reproducer.folder}: ${odd} is no pass, so only --format vitest can pass it on`);
}
