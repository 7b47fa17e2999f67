// Amber checks the capture buffer as it is, where a driver's is first arranged like the interpreter's outputs.
import { compile } from '../../../interpreter/execute.ts';
import type { ExpectedNumber } from '../../../interpreter/expectation.ts';
import { orStop } from '../../../interpreter/machine/halt.ts';
import { type Outputs, resourceName, SLOT_BYTES, Tally } from '../../../interpreter/outputs.ts';
import { EMISSIONS, INVOCATIONS } from '../capture/geometry.ts';
import { type Capture, columnOf, upTo, wordsIn } from '../capture/recorder.ts';
import type { Job, JobShader, Work } from '../job.ts';
import type { Plan } from '../plan.ts';

/** A column that is arranged like the others, even where the shader has no output. */
const ROWS = 'rows';

const startOf = ({ names, rows }: Capture, name: string): number => names.indexOf(name) * rows * SLOT_BYTES;

/** How a geometry shader's vertices make strips. That decides their rows, as the capture has the dropped ones too. */
function stripsOf({ shaders, work }: Job, capture: Capture): Outputs | undefined {
  const [shader, inputs] = [compile((shaders.at(-1) as JobShader).words), work as Work];
  const result = orStop(() => {
    // The input that numbers the corners comes last. Its values do not matter here.
    const location = Math.max(0, ...shader.executableFor(inputs).program.inputSlots.map((slot) => slot.location));
    const corners = { location, component: 0, type: 'u32', values: [[0]] } as const;
    return shader.run({ ...inputs, attributes: [...inputs.attributes, corners] });
  });
  const bytes = result.kind === 'done' ? result.outputs.get(resourceName(capture)) : undefined;
  if (!bytes) return undefined;
  const columnNamed = (name: string): number[][] =>
    wordsIn(bytes.subarray(startOf(capture, name)).subarray(0, capture.rows * SLOT_BYTES));
  return new Map([
    [EMISSIONS, columnOf(columnNamed(EMISSIONS))],
    // The interpreter starts every triangle at its first corner.
    [INVOCATIONS, columnOf(columnNamed(INVOCATIONS).map(([count]) => [count, 0]))],
  ]);
}

/** In place of the tallies, which the arrangement works out from these words. */
function expectedStrips(
  capture: Capture,
  strips: Outputs,
  arranged: Outputs,
  expectations: readonly ExpectedNumber[],
): ExpectedNumber[] {
  const rowsExpected = (tally: Tally): number[] => [
    ...new Set(expectations.flatMap(({ output, offset }) => (output === tally ? Math.floor(offset / SLOT_BYTES) : []))),
  ];
  const wordsOf = (name: string, rows: readonly number[], word: number): ExpectedNumber[] => {
    const column = wordsIn(strips.get(name));
    return rows.map((row) => ({
      output: resourceName(capture),
      offset: startOf(capture, name) + row * SLOT_BYTES + 4 * word,
      type: 'u32',
      value: column[row][word],
      tolerance: 0,
    }));
  };
  const [invocations, sources] = [Tally.Vertices, ROWS].map((name) => wordsIn(arranged.get(name)));
  const firstRowOf = (invocation: number): number => (invocation * capture.rows) / invocations.length;
  const emitted = rowsExpected(Tally.Strips).flatMap((row) => sources[row]?.[0] ?? []);
  return [
    ...wordsOf(INVOCATIONS, upTo(invocations.length).map(firstRowOf), 1),
    ...wordsOf(INVOCATIONS, rowsExpected(Tally.Vertices).map(firstRowOf), 0),
    ...[0, 1].flatMap((word) => wordsOf(EMISSIONS, emitted, word)),
  ];
}

/** The expectations, with those about a stage's outputs moved to the capture buffer. Undefined if their rows are unknown. */
export function captured(
  { job, capture }: Plan,
  expectations: readonly ExpectedNumber[],
): readonly ExpectedNumber[] | undefined {
  if (!capture || expectations.length === 0) return expectations;
  const strips = job.stage === 'geometry' ? stripsOf(job, capture) : new Map();
  if (!strips) return undefined;
  // Rows that hold their own numbers show where the arrangement takes each from.
  const numbered = columnOf(upTo(capture.rows).map((row) => [row]));
  const arranged = capture.arrange(
    new Map([...[...capture.names, ROWS].map((name) => [name, numbered] as const), ...strips]),
  );
  if (typeof arranged === 'string') return undefined;
  const sources = new Map(capture.names.map((name) => [name, wordsIn(arranged.get(name))]));
  const moved: ExpectedNumber[] = [];
  for (const one of expectations) {
    const { output, offset } = one;
    const row = sources.get(output)?.[Math.floor(offset / SLOT_BYTES)]?.[0];
    if (row !== undefined) {
      const place = startOf(capture, output) + row * SLOT_BYTES + (offset % SLOT_BYTES);
      moved.push({ ...one, output: resourceName(capture), offset: place });
    } else if (sources.has(output)) return undefined;
    else moved.push(one);
  }
  return strips.size > 0 ? [...expectedStrips(capture, strips, arranged, expectations), ...moved] : moved;
}
