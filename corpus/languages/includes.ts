// A source text with all that it includes. We find and decode the files, so glslang sees neither a path nor a byte order mark.
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { InputError } from '../../files/input-error.ts';
import { statOf } from '../../files/output-guard.ts';
import { readText } from '../../files/read.ts';

const MAX_FILES = 1000;
const MAX_SOURCE_MIB = 16;
const INCLUDE = /^([ \t]*#[ \t]*include[ \t]*)["<]([^"<>\n]+)[">]/;
const PRAGMA_ONCE = /^[ \t]*#[ \t]*pragma[ \t]+once\b.*/m;

export interface SourceText {
  /** The file that holds the text. */
  readonly path: string;
  /** The line of that file on which the text starts. */
  readonly firstLine: number;
  readonly text: string;
  /** Its name among a script's virtual files. */
  readonly virtualPath?: string;
}

/** By their normalised paths. */
export type VirtualFiles = ReadonlyMap<string, SourceText>;

export function sourceTextOf(path: string): SourceText {
  return { path, firstLine: 1, text: readText(path) };
}

/** Everything else stays in its line and column. */
export function withoutComments(text: string): string {
  return text.replace(/\/\*[\s\S]*?(?:\*\/|$)|\/\/.*/g, (comment) => comment.replace(/./g, ' '));
}

export function withPrelude(source: SourceText, lines: readonly string[]): SourceText {
  return { ...source, firstLine: source.firstLine - lines.length, text: [...lines, source.text].join('\n') };
}

/** The name under which the text with this index is given to glslang. */
export const unitName = (index: number): string => `unit${index}`;

function foldersAbove(path: string): string[] {
  const folder = join(path, '..');
  return resolve(folder) === resolve(path) ? [] : [folder, ...foldersAbove(folder)];
}

/** It looks beside each file that led here, and then in the folders above, one of which a build would name with -I. */
function find(name: string, chain: readonly SourceText[], virtual: VirtualFiles): SourceText | string | undefined {
  const [{ virtualPath = '' }] = chain;
  const folders = [...chain.map(({ path }) => dirname(path)), ...foldersAbove(chain[chain.length - 1].path)];
  const paths = isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name));
  return (
    virtual.get(join(dirname(virtualPath), name)) ??
    virtual.get(join(name)) ??
    paths.find((path) => statOf(path)?.isFile())
  );
}

/** The source first. Each `#include` that is found names a unit by `unitName`; glslang complains of the others if it gets to them. */
export function unitsOf(main: SourceText, virtual: VirtualFiles = new Map()): SourceText[] {
  const units: SourceText[] = [];
  const indexes = new Map<SourceText | string, number>([[main.firstLine === 1 ? resolve(main.path) : main, 0]]);
  let size = 0;

  function add(source: SourceText, includers: readonly SourceText[]): void {
    size += source.text.length;
    if (units.length === MAX_FILES || size > MAX_SOURCE_MIB * 2 ** 20)
      throw new InputError(`${main.path}: a source is limited to ${MAX_SOURCE_MIB} MiB in ${MAX_FILES} files`);
    const index = units.push(source) - 1;
    const chain = [source, ...includers];
    const plain = source.text.replace(/\r\n?/g, '\n');
    const code = withoutComments(plain);
    const lines = plain.split('\n');
    for (const [at, line] of code.split('\n').entries()) {
      const [, directive, name] = INCLUDE.exec(line) ?? [];
      const found = name && find(name.replaceAll('\\', '/'), chain, virtual);
      if (!found) continue;
      const key = typeof found === 'string' ? resolve(found) : found;
      const circle = chain.slice(0, chain.indexOf(units[indexes.get(key) ?? -1]) + 1);
      if (circle.length > 0 && !circle.some(({ text }) => /^[ \t]*#[ \t]*if/m.test(text) || PRAGMA_ONCE.test(text)))
        throw new InputError(`${source.path}:${source.firstLine + at}: ${name} includes itself`);
      if (!indexes.has(key)) {
        indexes.set(key, units.length);
        add(typeof found === 'string' ? sourceTextOf(found) : found, chain);
      }
      lines[at] = lines[at].replace(/["<][^"<>]+[">]/, (old, column) =>
        column === directive.length ? `"${unitName(indexes.get(key) as number)}"` : old,
      );
    }
    const text = `${lines.join('\n')}\n`;
    // glslang does not heed this pragma.
    const guard = `SPVMORPH_ONCE_${index}`;
    units[index] =
      index > 0 && PRAGMA_ONCE.test(code)
        ? withPrelude({ ...source, text: `${text}#endif\n` }, [`#ifndef ${guard}`, `#define ${guard}`])
        : { ...source, text };
  }

  add(main, []);
  return units;
}
