import { existsSync } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import type { GivenSeed } from '../case/reference.ts';
import { givenFilesOf, MODULE_EXTENSION } from '../case/side-files.ts';
import { findFiles, isFolder } from '../files/folders.ts';
import { InputError, naming } from '../files/input-error.ts';
import { packagePath } from '../files/package-root.ts';
import { readBytes, readParsed, STANDARD_STREAM } from '../files/read.ts';
import { overridesFromJson } from '../interpreter/inputs-json.ts';
import { factsFromJson } from '../proto/json-codec.ts';
import { checkModule } from '../spirv/checker/check.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import { checkTypeNesting } from '../spirv/nesting.ts';
import { readModule } from '../spirv/read-module.ts';
import { describeRejection } from '../spirv/validator/rejection.ts';
import type { Validate } from '../spirv/validator/validator.ts';
import { wordsOfShaderFile } from './shader-formats.ts';

/** A seed that was read from a file. */
export interface Shader extends GivenSeed {
  readonly path: string;
  /** The file's name without its extension. */
  readonly name: string;
}

export function builtInCorpusFolder(): string {
  return packagePath('corpus', 'shaders');
}

/** The path itself or, for a folder, the shader files in and below it, sorted. */
export function listShaders(path: string): string[] {
  return isFolder(path) ? findFiles(path, MODULE_EXTENSION) : [path];
}

/**
 * Reads a shader, binary or assembly, and the facts and inputs beside it. An invalid module is an `InputError`:
 * `validate` has the last word on that where it is given, and our structural checker otherwise.
 */
export function readShader(path: string, validation: ValidationOptions = {}, validate?: Validate): Shader {
  const bytes = readBytes(path);
  const words = naming(path, () => wordsOfShaderFile(bytes, extname(path), validation.targetEnv));
  // The tests vet the built-in corpus, which most runs load as donors.
  if (validate || dirname(path) !== builtInCorpusFolder()) naming(path, () => vetModule(words, validation, validate));
  const sides = path === STANDARD_STREAM ? undefined : givenFilesOf(path);
  const facts = readIfThere(sides?.facts, factsFromJson) ?? [];
  const overrides = readIfThere(sides?.inputs, overridesFromJson);
  return { path, name: basename(path, extname(path)), words, facts, validation, ...(overrides && { overrides }) };
}

function readIfThere<T>(path: string | undefined, parse: (text: string, path: string) => T): T | undefined {
  return path !== undefined && existsSync(path) ? readParsed(path, parse) : undefined;
}

export function vetModule(words: Uint32Array, validation: ValidationOptions, validate?: Validate): void {
  checkTypeNesting(words);
  const module = readModule(words);
  const complaint = validate ? validate(words, validation) : checkModule(module, validation);
  if (complaint)
    throw new InputError(validate ? describeRejection(module, validation, complaint) : `invalid module: ${complaint}`);
}
