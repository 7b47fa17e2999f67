// Small shaders for the interpreter's tests.
import { overridesFromJson } from '../interpreter/inputs-json.ts';
import { type Oracle, prepareOracle } from '../interpreter/oracle.ts';
import type { Stop } from '../interpreter/verdict.ts';
import { compileGlsl } from './drivers.ts';

/** `inputs` is the content of a NAME.inputs.json, without its version. */
export function prepare(words: Uint32Array, inputs: object = {}): Oracle | Stop {
  return prepareOracle({ words, facts: [], overrides: overridesFromJson(JSON.stringify({ version: 1, ...inputs })) });
}

export function ready(answer: Oracle | Stop): Oracle {
  if (answer.kind !== 'ready') throw new Error(answer.message);
  return answer;
}

/** The name's extension gives the stage. */
export function runGlsl(name: string, source: string, inputs: object = {}): Oracle {
  return ready(prepare(compileGlsl(name, source).words, inputs));
}

/** The numbers of one output that are compared, in order. */
export function stableNumbers(oracle: Oracle, output = 'set 0 binding 0'): (number | bigint)[] {
  return oracle.expectations().flatMap((number) => (number.output === output ? [number.value] : []));
}
