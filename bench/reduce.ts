import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { findTool } from '../process/tools.ts';
import { measure as sizeOf } from '../replay/reduce/size.ts';
import { wordsOf } from '../spirv/binary.ts';
import { validate } from '../test-support/spirv-tools.ts';
import { type Bench, spvmorph } from './setting.ts';
import { casesToMinimise, minimiseWith, variantOf, withTotal } from './shrink-cases.ts';

const FOUND_CASES = 8;

/** Both tools take the same command line. An invalid module is no result. */
function reduceWith(
  tool: readonly string[],
  folder: string,
  scratch: string,
): { calls: number; instructions: number; seconds: number } | undefined {
  const cost = minimiseWith([...tool, 'in.spv'], folder, scratch);
  if (!cost) return undefined;
  const words = wordsOf(readFileSync(join(scratch, 'out.spv')));
  return validate(words, {}) ? undefined : { ...cost, instructions: sizeOf(words).instructions };
}

/** Test calls and instructions left, with one job, beside spirv-reduce. Each input is a variant before any shrinking. */
export const reducing: Bench = (scratch) => {
  const spirvReduce = findTool('spirv-reduce');
  return withTotal(
    casesToMinimise(scratch, FOUND_CASES).map((folder) => {
      const words = variantOf(folder);
      writeFileSync(join(scratch, 'in.spv'), words);
      const ours = reduceWith([...spvmorph, 'reduce'], folder, scratch);
      if (!ours) throw new Error(`reducing ${folder} failed`);
      const theirs = spirvReduce && reduceWith([spirvReduce], folder, scratch);
      return {
        case: basename(folder),
        before: sizeOf(words).instructions,
        calls: ours.calls,
        instructions: ours.instructions,
        'CPU s': ours.seconds,
        ...(theirs && {
          'spirv-reduce calls': theirs.calls,
          'its instructions': theirs.instructions,
          'its CPU s': theirs.seconds,
        }),
      };
    }),
  );
};
