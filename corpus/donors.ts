import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isFolder } from '../files/folders.ts';
import { InputError, naming } from '../files/input-error.ts';
import { decodeText, readBytes } from '../files/read.ts';
import { hasSpirvMagic } from '../spirv/binary.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import type { Module } from '../spirv/module.ts';
import { readModule } from '../spirv/read-module.ts';
import { builtInCorpusFolder, listShaders, readShader } from './shader.ts';

/** The modules that a folder, a module or a list with one path a line stands for. */
function listDonors(path: string): string[] {
  if (isFolder(path) || /\.spv(asm)?$/i.test(path)) return listShaders(path);
  const bytes = readBytes(path);
  if (hasSpirvMagic(bytes)) return [path];
  const lines = decodeText(bytes)
    .split(/\r\n?|\n/)
    .filter((line) => line.trim() !== '');
  return lines.flatMap((line) => {
    // spirv-fuzz looks in the working folder; people also mean the list's own.
    const found = [line, line.trim(), resolve(dirname(path), line.trim())].find(existsSync);
    if (!found) throw new InputError(`${path}: the donor ${JSON.stringify(line.trim().slice(0, 200))} does not exist`);
    return listShaders(found);
  });
}

export function readDonors(
  path: string = builtInCorpusFolder(),
  validation: ValidationOptions = {},
): { path: string; module: Module }[] {
  return listDonors(path).map((donor) => {
    const { words } = readShader(donor, validation);
    return { path: donor, module: naming(donor, () => readModule(words)) };
  });
}
