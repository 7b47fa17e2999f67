// A folder that holds a whole Linux system, as debootstrap makes one. Its drivers need its own C library.
import { existsSync } from 'node:fs';
import { dirname, join, parse, resolve } from 'node:path';
import { isFolder, listFolder } from '../../files/folders.ts';

const ICD_FOLDER = join('usr', 'share', 'vulkan', 'icd.d');

const pathsIn = (folder: string): string[] =>
  isFolder(folder) ? listFolder(folder).map((name) => join(folder, name)) : [];

/** The first file in the root's folders of libraries whose name matches. */
export function findLibrary(root: string, matches: (name: string) => boolean): string | undefined {
  const folders = [
    ...pathsIn(join(root, 'usr', 'lib')).filter((path) => /-linux-gnu$/.test(path)),
    join(root, 'usr', 'lib64'),
  ];
  return folders.flatMap(pathsIn).find((path) => matches(parse(path).base) && existsSync(path));
}

/** The ICD file of the root whose name starts so. One for 32-bit programs may lie beside it. */
export function findIcd(root: string, start: string): string | undefined {
  const isWanted = (name: string): boolean => name.startsWith(start) && /(?<!\.i[36]86)\.json$/.test(name);
  return pathsIn(join(root, ICD_FOLDER)).find((path) => isWanted(parse(path).base));
}

/** The words that run a program on the libraries of the root that an ICD file lies in. None for the machine's own. */
export function launcherFor(icd: string): string[] {
  const root = resolve(icd, '../../../../..');
  if (root === parse(root).root || dirname(resolve(icd)) !== join(root, ICD_FOLDER)) return [];
  const linker = findLibrary(root, (name) => name.startsWith('ld-linux-'));
  return linker ? [linker, '--library-path', dirname(linker)] : [];
}
