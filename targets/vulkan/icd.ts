// Finds Vulkan drivers by their ICD files, and a loader for them.

import { existsSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { isFolder, listFolder } from '../../files/folders.ts';
import { InputError } from '../../files/input-error.ts';
import { packagePath } from '../../files/package-root.ts';
import { readText } from '../../files/read.ts';
import { launcherFor } from './system-root.ts';

const LOADER = { win32: 'vulkan-1.dll', darwin: 'libvulkan.1.dylib' }[process.platform as string] ?? 'libvulkan.so.1';

const BROWSER_FOLDERS = ['/usr/lib/chromium', '/usr/lib/chromium-browser', '/opt/google/chrome'];

/** The installations, such as conda environments, whose programs are on PATH, and the one that set-up makes. */
function prefixes(): string[] {
  const programFolders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return [...new Set([...programFolders.map((folder) => resolve(folder, '..')), packagePath('.tools'), '/usr'])];
}

/** The ICD files on this machine, whether or not their hardware is there. */
export function listIcds(): string[] {
  const folders = ['/etc', ...prefixes().map((prefix) => join(prefix, 'share'))]
    .map((root) => join(root, 'vulkan', 'icd.d'))
    .filter(isFolder);
  const registered = folders.flatMap((folder) => listFolder(folder).map((name) => join(folder, name)));
  const bundled = BROWSER_FOLDERS.map((folder) => join(folder, 'vk_swiftshader_icd.json'));
  return [...registered, ...bundled].filter((path) => path.endsWith('.json') && existsSync(path));
}

/** Those of lavapipe and SwiftShader, which need no GPU. */
export function listSoftwareIcds(): string[] {
  return listIcds().filter((path) => /(?:lvp|swiftshader)_icd[^/\\]*$/.test(path));
}

/** The library that an ICD file names; a bare name is left to the system's search. */
function libraryOf(icd: string): string {
  const text = readText(icd);
  let path: unknown;
  try {
    path = JSON.parse(text).ICD.library_path;
  } catch {
    // Reported below, as for JSON of another kind.
  }
  if (typeof path !== 'string') throw new InputError(`${icd}: not a Vulkan ICD file: it has no "ICD.library_path"`);
  return /[/\\]/.test(path) ? resolve(dirname(icd), path) : path;
}

export interface DriverSetting {
  /** The words before a program that is to load the driver. */
  readonly launcher: readonly string[];
  /** The loaders to try, in order. */
  readonly loaders: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** The description of the device to prefer. */
  readonly device?: string | undefined;
  /** Whether the errors that the driver reports are printed, and a complaint of its validators is a failure. */
  readonly listens?: boolean | undefined;
}

/** What a process needs to use one ICD or, without one, the drivers that the system has registered. */
export function driverSetting(icd: string | undefined): DriverSetting {
  const folders = prefixes().map((prefix) => join(prefix, 'lib'));
  // A cached pipeline would hide a crash of the compiler.
  const env: Record<string, string> = { MESA_SHADER_CACHE_DISABLE: 'true', __GL_SHADER_DISK_CACHE: '0' };
  if (icd !== undefined) {
    const library = libraryOf(icd);
    Object.assign(env, { VK_ICD_FILENAMES: icd, VK_DRIVER_FILES: icd });
    if (dirname(library) !== '.') {
      folders.unshift(dirname(library));
      // Node would otherwise bring the system's C++ library, which may be too old for a driver that comes with its own.
      const runtime = join(dirname(library), 'libstdc++.so.6');
      if (existsSync(runtime)) env.LD_PRELOAD = [process.env.LD_PRELOAD, runtime].filter(Boolean).join(':');
    }
  }
  const installed = [...folders, ...BROWSER_FOLDERS].map((folder) => join(folder, LOADER)).filter(existsSync);
  return { launcher: icd === undefined ? [] : launcherFor(icd), loaders: [LOADER, ...installed], env };
}
