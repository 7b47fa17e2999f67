import {
  bypassBlocks,
  dropCases,
  dropConstructs,
  dropUnreachableBlocks,
  joinBlocks,
  returnEarly,
  takeArm,
  unloop,
} from './flow-cuts.ts';
import { dropFunctions, dropParameters, dropResults, replaceCallers } from './function-cuts.ts';
import {
  dropDebugInformation,
  dropDeclarations,
  dropOptionalOperands,
  dropUnused,
  unlistVariables,
} from './module-cuts.ts';
import { dropMembers } from './struct-cuts.ts';
import type { Pass } from './surgery.ts';
import { dropCode, dropGlobalValues, useEarlierValue, useOperand, useUndef } from './value-cuts.ts';

/** Whether what these passes delete is needed, only spirv-val can tell. */
const NEED_VALIDATOR: readonly Pass[] = [dropDeclarations, dropOptionalOperands, unlistVariables, replaceCallers];

/** Those that delete much for one call come first, so that the finer ones have little left to try. */
const PASSES: readonly Pass[] = [
  dropDebugInformation,
  dropFunctions,
  dropParameters,
  dropUnreachableBlocks,
  dropConstructs,
  dropCode,
  dropCases,
  takeArm(0),
  takeArm(1),
  unloop,
  joinBlocks,
  returnEarly,
  bypassBlocks,
  dropResults,
  replaceCallers,
  useOperand,
  useEarlierValue,
  useUndef,
  dropUnused,
  dropGlobalValues,
  dropMembers,
  dropOptionalOperands,
  unlistVariables,
  dropDeclarations,
];

export function passesFor(hasValidator: boolean): readonly Pass[] {
  return hasValidator ? PASSES : PASSES.filter((pass) => !NEED_VALIDATOR.includes(pass));
}
