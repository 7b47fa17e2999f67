// Everything that decides what run i is, as plain data: workers get it, and need none of the user's files.

import { existsSync } from 'node:fs';
import { pack, unpack } from '../case/packing.ts';
import { type Shader, siblingPath } from '../corpus/shader.ts';
import { readText } from '../files/read.ts';
import type { GenerationOptions } from '../fuzz/variants/generate.ts';
import { overridesFromJson } from '../interpreter/inputs-json.ts';
import { factsFromJson, factsToJson } from '../proto/json-codec.ts';
import { wordsOf } from '../spirv/binary.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import type { TargetSpec } from '../targets/spec.ts';

interface PackedShader {
  readonly name: string;
  readonly module: string;
  readonly facts: string;
  /** The text of `NAME.inputs.json`. */
  readonly inputs: string | undefined;
  readonly validation: ValidationOptions;
}

/** Gives a failure whose log matches `pattern` another signature: `signature`, or else the matched text. */
export interface SignatureRule {
  readonly pattern: string;
  readonly signature?: string | undefined;
}

export interface Plan {
  readonly seed: number;
  readonly generation: Pick<GenerationOptions, 'length' | 'only' | 'except' | 'portable'>;
  readonly shaders: readonly PackedShader[];
  readonly donors: readonly string[];
  /** Only what they are called: a worker opens its own. */
  readonly targets: readonly Pick<TargetSpec, 'name' | 'type'>[];
  readonly signatures: readonly SignatureRule[];
  /** The most test calls for shrinking one hit, and for reducing one crash. */
  readonly shrinkCalls: number;
  readonly reduceCalls: number;
}

export function packShader({ path, name, words, facts, validation }: Shader): PackedShader {
  const inputsPath = siblingPath(path, '.inputs.json');
  const inputs = existsSync(inputsPath) ? readText(inputsPath) : undefined;
  return { name, module: pack(words), facts: factsToJson(facts), inputs, validation };
}

export function unpackShader({ name, module, facts, inputs, validation }: PackedShader): Shader {
  const overrides = inputs === undefined ? undefined : overridesFromJson(inputs, `${name}.inputs.json`);
  return { path: name, name, words: wordsOf(unpack(module)), facts: factsFromJson(facts), validation, overrides };
}
