import { spawnSync } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { InputError } from '../files/input-error.ts';
import { packagePath } from '../files/package-root.ts';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function onPath(name: string, path = process.env.PATH ?? ''): string[] {
  const folders = [...path.split(delimiter).filter(Boolean), packagePath('.tools', 'bin')];
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return folders.map((folder) => resolve(join(folder, file))).filter(isProgram);
}

const variableFor = (tool: string): string => tool.toUpperCase().replaceAll('-', '_');

/**
 * Each copy of a tool: the one in the variable named after it (`SPIRV_VAL` for spirv-val), or else those on PATH and
 * among the tools that a checkout's set-up installed.
 */
export function findTools(name: string): string[] {
  const chosen = process.env[variableFor(name)];
  if (!chosen) return onPath(name);
  return isProgram(chosen) ? [resolve(chosen)] : onPath(chosen).slice(0, 1);
}

export function findTool(name: string): string | undefined {
  return findTools(name)[0];
}

export function missingTool(name: string, purpose: string): InputError {
  const chosen = process.env[variableFor(name)];
  if (chosen) return new InputError(`${purpose} needs ${name}, but ${variableFor(name)}=${chosen} is no program`);
  return new InputError(`${purpose} needs ${name}, which is not on PATH; \`spvmorph doctor\` says how to get it`);
}

export function locateTool(name: string, purpose: string): string {
  const found = findTool(name);
  if (!found) throw missingTool(name, purpose);
  return found;
}

/** The program that a shell in `cwd` would run for this word. */
export function locateProgram(word: string, cwd: string, path?: string): string {
  const isPath = /[\\/]/.test(word);
  const found = isPath ? [resolve(cwd, word)].find(isProgram) : onPath(word, path)[0];
  if (found) return found;
  throw new InputError(`${word}: ${isPath ? 'there is no such program, or it is not executable' : 'not on PATH'}`);
}

/** The first line that a tool prints about its version. */
export function versionOf(program: string, flag = '--version'): string {
  const { stdout, stderr } = spawnSync(program, [flag], { encoding: 'utf8', timeout: 10_000, killSignal: 'SIGKILL' });
  return `${stdout ?? ''}${stderr ?? ''}`.trim().split('\n')[0].slice(0, 200) || 'unknown version';
}
