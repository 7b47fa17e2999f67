import { existsSync } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import type { Seed } from '../case/seed.ts';
import { findFiles, isFolder } from '../files/folders.ts';
import { InputError, naming } from '../files/input-error.ts';
import { packagePath } from '../files/package-root.ts';
import { readBytes, readParsed } from '../files/read.ts';
import { overridesFromJson } from '../interpreter/inputs-json.ts';
import { factsFromJson } from '../proto/json-codec.ts';
import { checkModule } from '../spirv/checker/check.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import { readModule } from '../spirv/read-module.ts';
import { wordsOfShaderFile } from './shader-formats.ts';

/** A seed that was read from a file. */
export interface Shader extends Seed {
  readonly path: string;
  /** The file's name without its extension. */
  readonly name: string;
}

export function builtInCorpusFolder(): string {
  return packagePath('corpus', 'shaders');
}

/** The path with its last extension replaced. */
export function siblingPath(path: string, extension: string): string {
  return path.slice(0, path.length - extname(path).length) + extension;
}

/** The path itself or, for a folder, the shader files in and below it, sorted. */
export function listShaders(path: string): string[] {
  return isFolder(path) ? findFiles(path, /\.spv(asm)?$/i) : [path];
}

/** Another validator's complaint about a module, or undefined if it has none. */
type Validator = (words: Uint32Array, validation: ValidationOptions) => string | undefined;

/**
 * Reads a shader, binary or assembly, and the facts and inputs beside it. An invalid module is an `InputError`:
 * `validate` has the last word on that where it is given, and our structural checker otherwise.
 */
export function readShader(path: string, validation: ValidationOptions = {}, validate?: Validator): Shader {
  const bytes = readBytes(path);
  const words = naming(path, () => wordsOfShaderFile(bytes, extname(path), validation.targetEnv));
  // The tests vet the built-in corpus, which most runs load as donors.
  if (validate || dirname(path) !== builtInCorpusFolder()) naming(path, () => vet(words, validation, validate));
  const facts = readBeside(path, '.facts', factsFromJson) ?? [];
  const overrides = readBeside(path, '.inputs.json', overridesFromJson);
  return { path, name: basename(path, extname(path)), words, facts, validation, ...(overrides && { overrides }) };
}

function readBeside<T>(shaderPath: string, extension: string, parse: (text: string, path: string) => T): T | undefined {
  const path = siblingPath(shaderPath, extension);
  return existsSync(path) ? readParsed(path, parse) : undefined;
}

function vet(words: Uint32Array, validation: ValidationOptions, validate: Validator | undefined): void {
  const module = readModule(words);
  const complaint = validate ? validate(words, validation) : checkModule(module, validation);
  if (complaint) throw new InputError(`invalid module: ${complaint}`);
}
