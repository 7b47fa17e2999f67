import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { naming } from '../files/input-error.ts';
import { packagePath } from '../files/package-root.ts';
import { readBytes, readText } from '../files/read.ts';
import { factsFromJson } from '../proto/json-codec.ts';
import { wordsOf } from '../spirv/binary.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import type { Seed } from '../transformations/context.ts';

/** A seed that was read from a file. */
export interface Shader extends Seed {
  readonly path: string;
  /** The file's name without its extension. */
  readonly name: string;
}

export function builtInCorpusFolder(): string {
  return packagePath('src', 'corpus', 'shaders');
}

/** The path with its last extension replaced. */
export function siblingPath(path: string, extension: string): string {
  return path.slice(0, path.length - extname(path).length) + extension;
}

/** The path itself or, for a folder, the shader files in and below it, sorted. */
export function listShaders(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' });
  return names
    .filter((name) => /\.spv(asm)?$/i.test(name))
    .sort()
    .map((name) => join(path, name));
}

/** Reads a shader and the facts beside it. */
export function readShader(path: string, validation: ValidationOptions = {}): Shader {
  const bytes = readBytes(path);
  const words = naming(path, () => wordsOf(bytes));
  const factsPath = siblingPath(path, '.facts');
  const factsText = existsSync(factsPath) ? readText(factsPath) : undefined;
  const facts = factsText === undefined ? [] : naming(factsPath, () => factsFromJson(factsText));
  return { path, name: basename(path, extname(path)), words, facts, validation };
}
