import { type StructuredPatchHunk, structuredPatch } from 'diff';
import { instructionLines, instructionsOf, versionLine } from './disassemble.ts';
import { FriendlyNames } from './friendly-names.ts';

interface DiffOptions {
  readonly beforeName?: string | undefined;
  readonly afterName?: string | undefined;
}

/** Beyond this many changed lines a diff is too slow to find, and of no use to a reader. */
const MAX_CHANGED_LINES = 4000;

/**
 * One friendly name for each id of two modules, so that a new declaration renames nothing else. They are the names in
 * the disassembly of `after`, which makes all diffs that lead to one module agree.
 */
export function namesAcross(before: Uint32Array, after: Uint32Array): FriendlyNames {
  return new FriendlyNames().learn(instructionsOf(after)).learn(instructionsOf(before));
}

/** The text that is compared. Ids that have no name yet get one. */
export function listingOf(words: Uint32Array, names: FriendlyNames): string {
  const instructions = instructionsOf(words);
  return [versionLine(words[1]), ...instructionLines(instructions, names.learn(instructions)), ''].join('\n');
}

/** A unified diff of two modules' disassemblies, empty if they are the same. */
export function diffModules(before: Uint32Array, after: Uint32Array, options: DiffOptions = {}): string {
  const names = namesAcross(before, after);
  return diffListings(listingOf(before, names), listingOf(after, names), options);
}

export function diffListings(
  old: string,
  current: string,
  { beforeName = 'before', afterName = 'after' }: DiffOptions = {},
): string {
  if (old === current) return '';
  const patch = structuredPatch('', '', old, current, '', '', { context: 3, maxEditLength: MAX_CHANGED_LINES });
  const lines = (patch?.hunks ?? [wholeHunk(old, current)]).flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  return [`--- ${beforeName}`, `+++ ${afterName}`, ...lines, ''].join('\n');
}

function wholeHunk(old: string, current: string): StructuredPatchHunk {
  const marked = (text: string, mark: string): string[] =>
    text
      .split('\n')
      .slice(0, -1)
      .map((line) => mark + line);
  const [removed, added] = [marked(old, '-'), marked(current, '+')];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: [...removed, ...added] };
}
