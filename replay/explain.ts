// What each entry of a sequence does to its seed, and what it needs from earlier ones.
import type { Seed } from '../case/seed.ts';
import type { Entry } from '../proto/sequence.ts';
import { diffListings, listingOf, namesAcross } from '../spirv/text/diff.ts';
import { FriendlyNames } from '../spirv/text/friendly-names.ts';
import { writeModule } from '../spirv/write-module.ts';
import { Dependencies } from './dependencies.ts';
import { entryLines } from './describe.ts';
import { replay } from './replayer.ts';
import { Workbench } from './workbench.ts';

/** Positions of entries, from 0. Both ends belong to it. */
export interface Span {
  readonly first: number;
  readonly last: number;
}

export interface ExplainedEntry {
  readonly index: number;
  /** As `describeSteps` has it. */
  readonly line: string;
  /** Why it is skipped, or what its hazard is. */
  readonly remark?: string | undefined;
  /** Earlier entries with which it applies when all others are left out. Absent if it is skipped. */
  readonly needs?: readonly number[] | undefined;
  /** Empty if it only records a fact, and absent if it is skipped. */
  readonly diff?: string | undefined;
}

export interface Explanation {
  readonly entries: readonly ExplainedEntry[];
  /** What those entries do together. */
  readonly diff?: string;
}

const within = <T>(all: readonly T[], { first, last }: Span): T[] => all.slice(first, last + 1);

/** All that can be said without the seed. */
export function explainAlone(entries: readonly Entry[], span: Span): Explanation {
  const lines = entryLines(entries, new FriendlyNames());
  return { entries: within(lines, span).map((line, at) => ({ index: span.first + at, line })) };
}

function needsOf(seed: Seed, entries: readonly Entry[], span: Span): Map<Entry, number[]> {
  const bench = new Workbench(seed);
  const { steps } = bench.load(entries);
  const dependencies = new Dependencies(bench, steps);
  const positions = new Map(entries.map((entry, index) => [entry, index]));
  const wanted = new Set(within(entries, span));
  const needs = new Map<Entry, number[]>();
  for (const [at, step] of steps.entries()) {
    if (!wanted.has(step)) continue;
    const support = dependencies.supported(steps.slice(0, at + 1), (other) => other === step).slice(0, -1);
    needs.set(
      step,
      support.map((other) => positions.get(other) as number),
    );
  }
  return needs;
}

/** Every line and diff names an id as the disassembly of the whole variant does. */
export function explain(seed: Seed, entries: readonly Entry[], span: Span, seedName: string): Explanation {
  const { words, skipped, hazards } = replay(seed, entries);
  const names = namesAcross(seed.words, words);
  const nameAfter = (index: number): string => (index < 0 ? seedName : `after entry ${index}`);
  const start = listingOf(replay(seed, entries, { range: span.first }).words, names);
  const diffs = new Map<number, string>();
  let listing = start;
  replay(seed, entries, {
    range: span.last + 1,
    afterStep({ module }, index) {
      if (index < span.first) return;
      const next = listingOf(writeModule(module), names);
      diffs.set(index, diffListings(listing, next, { beforeName: nameAfter(index - 1), afterName: nameAfter(index) }));
      listing = next;
    },
  });
  const remarks = new Map([
    ...skipped.map(({ index, reason }) => [index, `skipped: ${reason}`] as const),
    ...hazards.map(({ index, reason }) => [index, `hazard: ${reason}`] as const),
  ]);
  const needs = needsOf(seed, entries, span);
  const explained = entryLines(entries, names, (index) => remarks.get(index)).map((line, index) => ({
    index,
    line,
    remark: remarks.get(index),
    needs: needs.get(entries[index]),
    diff: diffs.get(index),
  }));
  const reachesVariant = span.last === entries.length - 1;
  const sides = { beforeName: nameAfter(span.first - 1), afterName: reachesVariant ? 'variant' : nameAfter(span.last) };
  return {
    entries: within(explained, span),
    diff: diffListings(start, reachesVariant ? listingOf(words, names) : listing, sides),
  };
}

/** Such as `0-3, 7`. */
function spellPositions(positions: readonly number[]): string {
  const firsts = positions.filter((position, at) => positions[at - 1] !== position - 1);
  const lasts = positions.filter((position, at) => positions[at + 1] !== position + 1);
  return firsts.map((first, at) => (first === lasts[at] ? `${first}` : `${first}-${lasts[at]}`)).join(', ');
}

function paragraphOf({ line, needs, diff }: ExplainedEntry): string {
  const lines = [line];
  if (needs) lines.push(needs.length > 0 ? `It needs ${spellPositions(needs)}.` : 'It needs no earlier entry.');
  if (diff !== undefined) lines.push(diff.split('\n').slice(2, -1).join('\n') || 'It leaves the module as it is.');
  return lines.join('\n');
}

export function explanationText({ entries, diff }: Explanation): string {
  if (diff === undefined) return entries.map(({ line }) => line).join('\n');
  const together = diff && entries.length !== 1 ? [`All together:\n${diff.trimEnd()}`] : [];
  return [...entries.map(paragraphOf), ...together].join('\n\n');
}
