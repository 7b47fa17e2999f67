import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { MODULE_EXTENSION } from '../case/side-files.ts';
import { isFolder } from '../files/folders.ts';
import { InputError, naming } from '../files/input-error.ts';
import { decodeText, readBytes } from '../files/read.ts';
import { hasSpirvMagic } from '../spirv/binary.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import type { Module } from '../spirv/module.ts';
import { readModule } from '../spirv/read-module.ts';
import { readFolder } from './folder.ts';
import { builtInCorpusFolder, fileAndLabelOf, listShaders, readShaders, type Shader } from './shader.ts';
import { formatOf } from './shader-formats.ts';
import { jobFileOf, shadersOfJob } from './shader-job.ts';

export interface Donor extends Pick<Shader, 'path' | 'name'> {
  readonly module: Module;
}

interface DonorOptions {
  readonly modulesOnly?: boolean | undefined;
  /** Hears of a folder's files that are left out. */
  report?(message: string): void;
}

/** The shaders and folders that a path stands for: itself, or the lines of a list. */
function listDonors(path: string): string[] {
  if (isFolder(path) || MODULE_EXTENSION.test(path) || jobFileOf(path) || shadersOfJob(path).length > 0) return [path];
  const [file] = fileAndLabelOf(path);
  const bytes = readBytes(file);
  if (hasSpirvMagic(bytes) || formatOf(bytes, file) !== 'module') return [path];
  const lines = decodeText(bytes)
    .split(/\r\n?|\n/)
    .filter((line) => line.trim() !== '');
  return lines.map((line) => {
    // spirv-fuzz looks in the working folder; people also mean the list's own.
    const found = [line, line.trim(), resolve(dirname(path), line.trim())].find(existsSync);
    if (!found) throw new InputError(`${path}: the donor ${JSON.stringify(line.trim().slice(0, 200))} does not exist`);
    return found;
  });
}

export function readDonors(
  path?: string,
  validation: ValidationOptions = {},
  { modulesOnly, report }: DonorOptions = {},
): Donor[] {
  // A donor needs no inputs, and a script may offer one module with several.
  const read = (file: string): Shader[] => [
    ...new Map(readShaders(file, { validation, modulesOnly: true }).map((shader) => [shader.words, shader])).values(),
  ];
  const readAll = (folder: string): Shader[] => {
    const { shaders, broken, passedOver } = readFolder(folder, read, { modulesOnly });
    // A source may need its build's macros, but a module that cannot be read is a mistake.
    const fatal = broken.find((one) => shaders.length === 0 || MODULE_EXTENSION.test(one.path));
    if (fatal) throw new InputError(fatal.message);
    for (const { message } of broken) report?.(`skipped ${message}`);
    if (passedOver) report?.(passedOver);
    return shaders;
  };
  return (path === undefined ? listShaders(builtInCorpusFolder()) : listDonors(path))
    .flatMap((given) => (isFolder(given) ? readAll(given) : read(given)))
    .map(({ path: own, name, words }) => ({ path: own, name, module: naming(own, () => readModule(words)) }));
}
