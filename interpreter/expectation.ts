import type { Run } from './execute.ts';
import type { FloatControls } from './floats/controls.ts';
import type { NumberType } from './interface.ts';
import { type Content, doubtAt } from './machine/regions.ts';
import { hardened, numberAt, OPEN, SIGN_OF_ZERO, viewOf } from './machine/scalars.ts';
import { describeNumbers, type OutputNumber, spell } from './output-numbers.ts';
import { type Outputs, SLOT_BYTES } from './outputs.ts';
import type { Comparison, Difference } from './verdict.ts';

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

/** How many numbers the seed writes, and how many of those every implementation must get nearly the same. */
export interface Coverage {
  readonly written: number;
  readonly stable: number;
}

interface ExpectedOutput {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly isLengthOpen: boolean;
  readonly numbers: readonly OutputNumber[];
  /** For each number, how far it may be off. Not finite where nothing is expected of it. */
  readonly tolerances: Float64Array;
}

/** Whether a number's being NaN, infinite or a zero of one sign is for every implementation to keep. */
function keepsSpecials({ isInBuffer, scalar }: OutputNumber, controls: FloatControls): boolean {
  return isInBuffer && scalar.isFloat && controls.tracksSpecials && controls.ofWidth(scalar.width).keepsSpecials;
}

function toleranceOf(content: Content, view: DataView, number: OutputNumber, controls: FloatControls): number {
  const { offset, scalar, isNormalised } = number;
  if (offset >= content.bytes.length) return OPEN;
  const doubt = doubtAt(content, offset, scalar);
  if (!scalar.isFloat) return isNormalised ? doubt : hardened(doubt);
  if (Number.isFinite(scalar.read(view, offset))) return doubt;
  return keepsSpecials(number, controls) ? hardened(doubt) : doubt + OPEN;
}

function agree(expected: number | bigint, actual: number | bigint, tolerance: number, isBitwise = false): boolean {
  if (tolerance === 0) return Object.is(expected, actual) || (!isBitwise && expected === actual);
  return Math.abs(Number(expected) - Number(actual)) <= (tolerance === SIGN_OF_ZERO ? 0 : tolerance);
}

const placeOf = (name: string, { item, component }: OutputNumber): string =>
  `${name}, ${item}, ${item.startsWith('member') ? 'element' : 'component'} ${component}`;

function difference(output: string, where: string, expected: string, actual: string): Omit<Difference, 'count'> {
  return { kind: 'differs', output, where, expected, actual, message: `${where} is ${actual}, not ${expected}` };
}

/** What every implementation must give for one seed and its inputs. */
export class Expectation {
  private constructor(
    private readonly outputs: readonly ExpectedOutput[],
    private readonly controls: FloatControls,
  ) {}

  static of(
    numbersByName: ReadonlyMap<string, readonly OutputNumber[]>,
    { contents }: Run,
    controls: FloatControls,
  ): Expectation {
    const outputs = [...numbersByName].map(([name, numbers]) => {
      const content = contents.get(name) as Content;
      const view = viewOf(content.bytes);
      const tolerances = new Float64Array(numbers.map((number) => toleranceOf(content, view, number, controls)));
      return { name, bytes: content.bytes, isLengthOpen: content.isLengthOpen ?? false, numbers, tolerances };
    });
    return new Expectation(outputs, controls);
  }

  /**
   * With a run under another schedule taken in. Where one number differs, nothing is expected of its whole member or
   * attachment, as yet another schedule could move the difference to a neighbour.
   */
  allowing({ contents }: Run): Expectation {
    const outputs = this.outputs.map((output) => {
      const { name, bytes, numbers } = output;
      const tolerances = output.tolerances.slice();
      const content = contents.get(name) as Content;
      const isLengthOpen =
        output.isLengthOpen || content.isLengthOpen === true || content.bytes.length !== bytes.length;
      const [expectedView, actualView] = [viewOf(bytes), viewOf(content.bytes)];
      const openMembers = new Set<number>();
      for (const [at, number] of numbers.entries()) {
        const { offset, scalar, member } = number;
        const tolerance = toleranceOf(content, actualView, number, this.controls);
        if (Number.isFinite(tolerance + tolerances[at])) {
          const [expected, actual] = [numberAt(expectedView, offset, scalar), numberAt(actualView, offset, scalar)];
          if (!agree(expected, actual, tolerance + tolerances[at], keepsSpecials(number, this.controls)))
            openMembers.add(member);
          else
            tolerances[at] = Math.max(tolerances[at], tolerance + (Math.abs(Number(expected) - Number(actual)) || 0));
        } else if (Number.isFinite(tolerance) || Number.isFinite(tolerances[at])) openMembers.add(member);
        else tolerances[at] += tolerance;
      }
      for (const [at, { member }] of numbers.entries()) if (openMembers.has(member)) tolerances[at] = OPEN;
      return { ...output, isLengthOpen, tolerances };
    });
    return new Expectation(outputs, this.controls);
  }

  /** With nothing expected of one output. */
  without(name: string): Expectation {
    const opened = (output: ExpectedOutput): ExpectedOutput => ({
      ...output,
      tolerances: output.tolerances.map((own) => own + OPEN),
    });
    return new Expectation(
      this.outputs.map((output) => (output.name === name ? opened(output) : output)),
      this.controls,
    );
  }

  /** Of the numbers that the shader has changed from `initial`, how many there are and how many are pinned down well. */
  count(initial: Outputs): Coverage {
    let [written, stable] = [0, 0];
    for (const { name, bytes, numbers, tolerances } of this.outputs) {
      const before = initial.get(name);
      const [view, viewBefore] = [viewOf(bytes), before && viewOf(before)];
      for (const [at, { offset, scalar, isNormalised }] of numbers.entries()) {
        const value = numberAt(view, offset, scalar);
        if (Number.isNaN(tolerances[at]) || (viewBefore && Object.is(value, numberAt(viewBefore, offset, scalar))))
          continue;
        written++;
        const scale = isNormalised ? 2 ** scalar.width : 1 + (Math.abs(Number(value)) || 0);
        if (tolerances[at] <= scale / 64 && tolerances[at] !== OPEN) stable++;
      }
    }
    return { written, stable };
  }

  /** Whether any of these stage outputs must differ between two of its rows. */
  varies(names: readonly string[]): boolean {
    return this.outputs.some(({ name, bytes, numbers, tolerances }) => {
      const view = viewOf(bytes);
      const firsts: number[] = [];
      const differs = ({ offset, scalar, component }: OutputNumber, at: number): boolean => {
        if (!Number.isFinite(tolerances[at])) return false;
        const value = scalar.read(view, offset);
        firsts[component] ??= value;
        return Math.abs(value - firsts[component]) > tolerances[at];
      };
      return names.includes(name) && numbers.some(differs);
    });
  }

  /** `doubts` is there where the interpreter made the outputs. `baseline` stands in for the expected values. */
  compare(
    contents: ReadonlyMap<string, Pick<Content, 'bytes'> & Partial<Content>>,
    isExact: boolean,
    baseline?: Outputs,
  ): Comparison {
    let first: Omit<Difference, 'count'> | undefined;
    let count = 0;
    for (const { name, numbers, tolerances, bytes: own, isLengthOpen } of this.outputs) {
      const wanted = baseline ? baseline.get(name) : own;
      const { bytes, doubts } = contents.get(name) ?? {};
      if (!wanted || (bytes && Buffer.compare(bytes, wanted) === 0 && !doubts?.includes(Number.NaN))) continue;
      if (bytes && doubts && !isLengthOpen && bytes.length !== wanted.length && count++ === 0) {
        const [expected, actual] = [wanted, bytes].map(({ length }) => String(length / SLOT_BYTES));
        first = difference(name, `${name}, the number of rows`, expected, actual);
      }
      const [expectedView, actualView] = [viewOf(wanted), viewOf(bytes ?? new Uint8Array())];
      for (const [at, number] of numbers.entries()) {
        const { offset, scalar } = number;
        if (!Number.isFinite(tolerances[at]) || offset >= wanted.length) continue;
        if (Number.isNaN(doubts?.[offset]))
          return { kind: 'undefined-behaviour', message: `${placeOf(name, number)} is left undefined` };
        const expected = numberAt(expectedView, offset, scalar);
        const actual =
          offset + scalar.width / 8 <= actualView.byteLength ? numberAt(actualView, offset, scalar) : undefined;
        // Two runs on a driver may err in opposite directions.
        const tolerance = isExact ? 0 : tolerances[at] * (baseline ? 2 : 1);
        const isBitwise = tolerances[at] === 0 && keepsSpecials(number, this.controls);
        if (actual !== undefined && agree(expected, actual, tolerance, isBitwise)) continue;
        if (count++ > 0) continue;
        const textOf = (value: number | bigint): string =>
          isBitwise && Object.is(value, -0) ? '-0' : spell(value, scalar);
        first = difference(
          name,
          placeOf(name, number),
          textOf(expected),
          actual === undefined ? 'missing' : textOf(actual),
        );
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
        .filter(({ value, tolerance }) => Number.isFinite(Number(value) + tolerance)),
    );
  }

  /**
   * One line for each pixel, vertex, texel or member. `?` follows what is not compared. In the interpreter's own
   * outputs it stands alone for what is undefined, and an output that is wholly undefined is left out.
   */
  describe(outputs: Outputs, isOwn: boolean): string {
    const shown = this.outputs.filter(({ tolerances }) => !isOwn || !tolerances.every(Number.isNaN));
    const lines = shown.flatMap(({ name, numbers, tolerances }) =>
      describeNumbers(name, numbers, outputs.get(name), (text, at, value) => {
        if (!Number.isFinite(tolerances[at])) return isOwn && Number.isNaN(tolerances[at]) ? '?' : `${text}?`;
        return tolerances[at] === 0 && Object.is(value, -0) && keepsSpecials(numbers[at], this.controls) ? '-0' : text;
      }),
    );
    return lines.join('\n');
  }
}
