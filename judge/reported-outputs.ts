// Checks what a user's own runner says that a module computed. It says so in the form of `run --json`.
import { z } from 'zod';
import { InputError } from '../files/input-error.ts';
import { parseJson } from '../files/json.ts';
import { decodeText } from '../files/read.ts';
import { viewOf } from '../interpreter/machine/scalars.ts';
import type { Oracle } from '../interpreter/oracle.ts';
import type { OutputNumber } from '../interpreter/output-numbers.ts';
import type { Outputs } from '../interpreter/outputs.ts';
import { bytesOf } from '../spirv/binary.ts';
import { REPORT_FILE } from '../targets/command.ts';
import type { Reported } from '../targets/target.ts';
import { checkResults } from './meaning.ts';
import { isFailure, type Outcome } from './outcome.ts';

const reportSchema = z.object({
  results: z.array(z.object({ outputs: z.union([z.string(), z.record(z.string(), z.array(z.uint32()))]).optional() })),
});

const NUMBER = /^-?(?:\d+\.?\d*(?:e[-+]?\d+)?|Infinity|NaN)$/i;

/** The words of each line by its output and its item. An item may have several lines. */
function wordsIn(text: string): Map<string, Map<string, string[]>> {
  const outputs = new Map<string, Map<string, string[]>>();
  let items = new Map<string, string[]>();
  for (const line of text.split(/\r?\n/).filter((each) => each.trim())) {
    const [item, numbers] = line.trim().split(':');
    if (numbers === undefined) {
      items = new Map();
      outputs.set(item, items);
    } else items.set(item, [...(items.get(item) ?? []), ...(numbers.match(/\S+/g) ?? [])]);
  }
  return outputs;
}

/** Puts the numbers of one output into `bytes`. `isJudged` tells those that must be there. */
function fill(
  bytes: Uint8Array,
  numbers: readonly OutputNumber[],
  items: ReadonlyMap<string, string[]>,
  isJudged: (offset: number) => boolean,
): void {
  const view = viewOf(bytes);
  for (const { offset, scalar, item } of numbers) {
    const word = items.get(item)?.shift()?.replace(/\?$/, '') ?? '';
    if (!(scalar.isFloat ? NUMBER : /^-?\d+$/).test(word)) {
      if (isJudged(offset)) throw new InputError(`it lacks a number of type ${scalar.name} in ${item}`);
    } else if (scalar.isFloat) scalar.write(view, offset, Number(word));
    else if (scalar.width === 64) view.setBigUint64(offset, BigInt.asUintN(64, BigInt(word)), true);
    else scalar.write(view, offset, Number(BigInt.asUintN(scalar.width, BigInt(word))));
  }
}

/** Those of the reference's outputs that the report has. Throws an `InputError` if it is malformed. */
function outputsIn(report: Buffer | undefined, reference: Oracle): Outputs {
  if (!report) throw new InputError('it was not written');
  const { data } = reportSchema.safeParse(parseJson(decodeText(report)));
  const given = data?.results.findLast(({ outputs }) => outputs !== undefined)?.outputs;
  if (given === undefined) throw new InputError('it has no "results" with "outputs"');
  const { expected, workload } = reference;
  if (typeof given !== 'string')
    return new Map(Object.entries(given).map(([name, words]) => [name, bytesOf(Uint32Array.from(words))]));
  const lines = wordsIn(given);
  const judged = new Set(reference.expectations().map(({ output, offset }) => `${output} ${offset}`));
  const outputs = new Map<string, Uint8Array>();
  for (const [name, numbers] of workload.numbersIn(expected)) {
    const items = lines.get(name);
    if (!items) continue;
    const bytes = Uint8Array.from(expected.get(name) ?? []);
    fill(bytes, numbers, items, (offset) => judged.has(`${name} ${offset}`));
    outputs.set(name, bytes);
  }
  return outputs;
}

/** An output that the runner leaves out is one that it cannot read, and is not compared. */
export function checkReported({ reports, printed }: Reported, references: readonly Oracle[]): Outcome {
  let compared = false;
  for (const [at, report] of reports.entries()) {
    const reference = references[at];
    const written = report && { [REPORT_FILE]: report };
    let outputs: Outputs;
    try {
      outputs = outputsIn(report, reference);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const log = `${printed}${REPORT_FILE}: ${error.message}\n`;
      const signature = 'the outputs are not in the form of `run --json`';
      return { kind: 'invalid-output', signature, generic: false, log, files: () => ({ ...written }) };
    }
    const outcome = checkResults([new Map([...reference.expected, ...outputs])], [reference]);
    if (isFailure(outcome))
      return { ...outcome, log: printed + outcome.log, files: () => ({ ...outcome.files?.(), ...written }) };
    compared ||= outcome.compared && reference.expectations().some(({ output }) => outputs.has(output));
  }
  return { kind: 'pass', compared, printed };
}
