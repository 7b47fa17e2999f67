import { basename, join } from 'node:path';
import { readSequence } from '../case/sequence-files.ts';
import { type Bench, peer, spvmorph } from './setting.ts';
import { casesToMinimise, minimiseWith, withTotal } from './shrink-cases.ts';

const FOUND_CASES = 24;

/** Both tools take spirv-fuzz's command line. */
function shrinkWith(
  tool: readonly string[],
  folder: string,
  scratch: string,
): { calls: number; entries: number; seconds: number } | undefined {
  const flags = [`--shrink=${join(folder, 'input.transformations')}`, '--shrinker-step-limit=1000'];
  const cost = minimiseWith([...tool, join(folder, 'seed.spv'), ...flags], folder, scratch);
  return cost && { ...cost, entries: readSequence(join(scratch, 'out.transformations')).entries.length };
}

/** Test calls and entries left, with one job. */
export const shrinking: Bench = (scratch) =>
  withTotal(
    casesToMinimise(scratch, FOUND_CASES).map((folder) => {
      const ours = shrinkWith(spvmorph, folder, scratch);
      if (!ours) throw new Error(`shrinking ${folder} failed`);
      const theirs = peer && shrinkWith([peer], folder, scratch);
      return {
        case: basename(folder),
        calls: ours.calls,
        entries: ours.entries,
        'CPU s': ours.seconds,
        ...(theirs && { 'spirv-fuzz calls': theirs.calls, 'its entries': theirs.entries, 'its CPU s': theirs.seconds }),
      };
    }),
  );
