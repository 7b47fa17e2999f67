import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { packagePath } from '../files/package-root.ts';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * Where a program is: in the variable named after it (`SPIRV_VAL` for spirv-val), on PATH, or among
 * the tools that a checkout's set-up installed.
 */
export function findTool(name: string): string | undefined {
  const chosen = process.env[name.toUpperCase().replaceAll('-', '_')];
  if (chosen) return isProgram(chosen) ? chosen : undefined;
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), packagePath('.tools', 'bin')];
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return folders.map((folder) => join(folder, file)).find(isProgram);
}
