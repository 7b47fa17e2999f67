import type { Run } from './execute.ts';
import type { NumberType } from './interface.ts';
import { type Content, doubtAt } from './machine/regions.ts';
import { hardened, numberAt, OPEN, type Scalar, viewOf } from './machine/scalars.ts';
import type { OutputNumber } from './output-numbers.ts';
import type { Outputs } from './outputs.ts';
import type { Comparison, Difference } from './verdict.ts';

/** Any float may be off by this much, or by this share of itself, on top of its doubt. */
const SLACK = 2 ** -19;

/** One number that is compared. */
export interface ExpectedNumber {
  readonly output: string;
  /** In bytes. */
  readonly offset: number;
  readonly type: NumberType;
  readonly value: number | bigint;
  /** Absolute; 0 for an exact one. */
  readonly tolerance: number;
}

interface ExpectedOutput {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly numbers: readonly OutputNumber[];
  /** For each number, how far it may be off. Not finite where nothing is expected of it. */
  readonly tolerances: Float64Array;
}

function toleranceOf(content: Content, { offset, scalar, isNormalised }: OutputNumber): number {
  const doubt = doubtAt(content, offset, scalar.width / 8);
  if (!scalar.isFloat) return isNormalised ? doubt : hardened(doubt);
  const magnitude = Math.abs(scalar.read(viewOf(content.bytes), offset));
  return Number.isFinite(magnitude) ? 2 * doubt + SLACK * (1 + magnitude) : doubt + OPEN;
}

function agree(expected: number | bigint, actual: number | bigint, tolerance: number): boolean {
  return expected === actual || (tolerance > 0 && Math.abs(Number(expected) - Number(actual)) <= tolerance);
}

/** The shortest text that reads back as the same number. */
function spell(value: number | bigint, { isFloat, width }: Scalar): string {
  for (let digits = 1; isFloat && width < 64 && digits <= 9; digits++) {
    const short = Number(Number(value).toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(value);
}

const placeOf = (name: string, { item, component }: OutputNumber): string =>
  `${name}, ${item}, ${item.startsWith('member') ? 'element' : 'component'} ${component}`;

/** What every implementation must give for one seed and its inputs. */
export class Expectation {
  private readonly outputs: readonly ExpectedOutput[];

  constructor(numbersByName: ReadonlyMap<string, readonly OutputNumber[]>, { contents }: Run) {
    this.outputs = [...numbersByName].map(([name, numbers]) => {
      const content = contents.get(name) as Content;
      return {
        name,
        bytes: content.bytes,
        numbers,
        tolerances: Float64Array.from(numbers, (number) => toleranceOf(content, number)),
      };
    });
  }

  /**
   * Takes in a run under another schedule. Where one number differs, nothing is expected of its whole member or
   * attachment, as yet another schedule could move the difference to a neighbour.
   */
  allow({ contents }: Run): void {
    for (const { name, bytes, numbers, tolerances } of this.outputs) {
      const content = contents.get(name) as Content;
      const [expected, actual] = [viewOf(bytes), viewOf(content.bytes)];
      const openMembers = new Set<number>();
      for (const [at, number] of numbers.entries()) {
        const { offset, scalar, member } = number;
        const tolerance = toleranceOf(content, number);
        const differs = Number.isFinite(tolerance + tolerances[at])
          ? !agree(numberAt(expected, offset, scalar), numberAt(actual, offset, scalar), tolerance + tolerances[at])
          : Number.isFinite(tolerance) || Number.isFinite(tolerances[at]);
        if (differs) openMembers.add(member);
        tolerances[at] = Math.max(tolerances[at], tolerance);
      }
      for (const [at, { member }] of numbers.entries()) if (openMembers.has(member)) tolerances[at] = OPEN;
    }
  }

  /** Of the numbers that the shader has changed from `initial`, how many there are and how many are pinned down well. */
  count(initial: Outputs): { written: number; stable: number } {
    let [written, stable] = [0, 0];
    for (const { name, bytes, numbers, tolerances } of this.outputs) {
      const before = initial.get(name);
      for (const [at, { offset, scalar, isNormalised }] of numbers.entries()) {
        const value = numberAt(viewOf(bytes), offset, scalar);
        if (Number.isNaN(tolerances[at]) || value === (before ? numberAt(viewOf(before), offset, scalar) : undefined))
          continue;
        written++;
        if (
          tolerances[at] <= (isNormalised ? 2 ** scalar.width : 1 + Math.abs(Number(value))) / 64 &&
          tolerances[at] !== OPEN
        )
          stable++;
      }
    }
    return { written, stable };
  }

  /** `doubts` is there where the interpreter made the outputs. `baseline` stands in for the expected values. */
  compare(
    contents: ReadonlyMap<string, Pick<Content, 'bytes'> & Partial<Content>>,
    isExact: boolean,
    baseline?: Outputs,
  ): Comparison {
    let first: Omit<Difference, 'count'> | undefined;
    let count = 0;
    for (const { name, numbers, tolerances, bytes: own } of this.outputs) {
      const wanted = baseline ? baseline.get(name) : own;
      const { bytes, doubts } = contents.get(name) ?? {};
      if (!wanted || (bytes && Buffer.compare(bytes, wanted) === 0 && !doubts?.includes(Number.NaN))) continue;
      const [expectedView, actualView] = [viewOf(wanted), viewOf(bytes ?? new Uint8Array())];
      for (const [at, number] of numbers.entries()) {
        if (!Number.isFinite(tolerances[at])) continue;
        const { offset, scalar } = number;
        if (Number.isNaN(doubts?.[offset]))
          return { kind: 'undefined-behaviour', message: `${placeOf(name, number)} is left undefined` };
        const expected = numberAt(expectedView, offset, scalar);
        const actual =
          offset + scalar.width / 8 <= actualView.byteLength ? numberAt(actualView, offset, scalar) : undefined;
        // Two runs on a driver may err in opposite directions.
        if (actual !== undefined && agree(expected, actual, isExact ? 0 : tolerances[at] * (baseline ? 2 : 1)))
          continue;
        if (count++ > 0) continue;
        const texts = {
          where: placeOf(name, number),
          expected: spell(expected, scalar),
          actual: actual === undefined ? 'missing' : spell(actual, scalar),
        };
        first = {
          kind: 'differs',
          output: name,
          ...texts,
          message: `${texts.where} is ${texts.actual}, not ${texts.expected}`,
        };
      }
    }
    return first ? { ...first, count } : { kind: 'same' };
  }

  list(): ExpectedNumber[] {
    return this.outputs.flatMap(({ name, bytes, numbers, tolerances }) =>
      numbers
        .map(({ offset, scalar }, at) => ({
          output: name,
          offset,
          type: scalar.name,
          value: numberAt(viewOf(bytes), offset, scalar),
          tolerance: tolerances[at],
        }))
        .filter(({ tolerance }) => Number.isFinite(tolerance)),
    );
  }

  /** One line for each pixel, vertex, texel or member. `?` follows what is not compared, and stands for what is undefined. */
  describe(outputs: Outputs): string {
    const lines: string[] = [];
    for (const { name, numbers, tolerances } of this.outputs) {
      const bytes = outputs.get(name);
      if (!bytes || tolerances.every(Number.isNaN)) continue;
      lines.push(name);
      for (const [at, { offset, scalar, item }] of numbers.entries()) {
        if (item !== numbers[at - 1]?.item) lines.push(`  ${item}:`);
        const text = Number.isNaN(tolerances[at]) ? '' : spell(numberAt(viewOf(bytes), offset, scalar), scalar);
        lines[lines.length - 1] += ` ${text}${Number.isFinite(tolerances[at]) ? '' : '?'}`;
      }
    }
    return lines.join('\n');
  }
}
