// The seeds that a folder stands for, and what becomes of its other files.
import { basename, dirname, extname, join, relative, resolve, sep } from 'node:path';
import { hashOf } from '../case/digest.ts';
import { givenFilesOf, MODULE_EXTENSION } from '../case/side-files.ts';
import { findFiles, isFolder } from '../files/folders.ts';
import { InputError } from '../files/input-error.ts';
import { readModule } from '../spirv/read-module.ts';
import { SCRIPT_EXTENSION } from './amber/offers.ts';
import { LANGUAGE_EXTENSION, modelOf, SOURCE_EXTENSION, stageOfSuffix } from './languages/stages.ts';
import { NoSeed } from './offer.ts';
import { fileAndLabelOf, type Shader } from './shader.ts';
import { jobFileOf } from './shader-job.ts';

const JOB_ASSEMBLY = /\.(vert|frag|comp)\.asm$/;
const ALREADY_COMPILED = 'already compiled';

export interface Folder<T> {
  /** In the order of their files' paths. */
  readonly shaders: T[];
  /** The files that should give seeds, and do not. */
  readonly broken: { readonly path: string; readonly message: string }[];
  /** A sentence that counts the other files by suffix, if there are any. */
  readonly passedOver: string | undefined;
}

export interface Selection {
  readonly modulesOnly?: boolean | undefined;
  /** For files that are as if they were not there. */
  isIgnored?(path: string): boolean;
}

const withoutForm = (path: string): string => path.replace(/\.(spv|spvasm|asm)$/i, '');

/** Whether a module beside the file has a name that builds give to its output. `modules` are by `withoutForm`. */
function hasTwin(file: string, modules: ReadonlyMap<string, Shader>): boolean {
  const stem = withoutForm(file).replace(LANGUAGE_EXTENSION, '');
  if (modules.has(file) || modules.has(stem)) return true;
  const stage = stageOfSuffix(stem);
  if (!stage) return false;
  const short = stem.slice(0, -extname(stem).length);
  // These names may as well be another stage's.
  return [short, `${short}_${stage}`, `${short}-${stage}`, join(dirname(file), stage)].some((name) => {
    const entryPoints = modules.has(name) ? readModule((modules.get(name) as Shader).words).entryPoints.toArray() : [];
    return entryPoints.some(({ operands }) => operands[0] === modelOf(stage));
  });
}

function countBySuffix(
  folder: string,
  files: readonly string[],
  reasons: ReadonlyMap<string, string>,
): string | undefined {
  const counts = new Map<string, number>();
  for (const file of files) {
    const kind = `${extname(file).toLowerCase() || 'with no suffix'}${reasons.has(file) ? ` (${reasons.get(file)})` : ''}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  const kinds = [...counts].sort((a, b) => b[1] - a[1]).map(([kind, count]) => `${count} ${kind}`);
  if (files.length === 0) return undefined;
  return `${folder}: passed over ${files.length} ${files.length === 1 ? 'file' : 'files'}: ${kinds.join(', ')}`;
}

/** A module is the seed where its source lies beside it, so such a folder needs no compiler. */
export function readFolder<T extends Shader>(
  folder: string,
  read: (file: string) => T[],
  { modulesOnly, isIgnored }: Selection = {},
): Folder<T> {
  const files = findFiles(folder, /./).filter((file) => !isIgnored?.(file));
  const taken = new Map<string, T[]>();
  const modules = new Map<string, Shader>();
  const reasons = new Map<string, string>();
  const faults = new Map<string, string>();
  const attempt = (file: string): void => {
    try {
      taken.set(file, read(file));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (error instanceof NoSeed) reasons.set(file, error.reason);
      else faults.set(file, error.message);
    }
  };
  // A finding's sources and scripts only repeat its modules.
  const findings = new Set(files.filter((file) => basename(file) === 'finding.json').map(dirname));
  const others = modulesOnly ? [] : files.filter((file) => !findings.has(dirname(file)));

  // A folder is listed only if it cannot be read.
  for (const file of files.filter((one) => MODULE_EXTENSION.test(one) || isFolder(one))) attempt(file);
  for (const pattern of [JOB_ASSEMBLY, SOURCE_EXTENSION]) {
    for (const [file, [shader]] of taken) modules.set(withoutForm(file), shader);
    for (const file of others.filter((one) => pattern.test(one))) {
      if (hasTwin(file, modules)) reasons.set(file, ALREADY_COMPILED);
      else attempt(file);
    }
  }
  for (const file of others.filter((one) => SCRIPT_EXTENSION.test(one))) attempt(file);

  const isPlainSource = ({ madeFrom, overrides }: Shader): boolean => madeFrom !== undefined && !overrides;
  const all = [...taken.values()].flat();
  const compiled = new Set(all.filter((shader) => !isPlainSource(shader)).map(({ words }) => hashOf(words)));
  for (const [file, shaders] of taken)
    if (SOURCE_EXTENSION.test(file) && shaders.every((one) => isPlainSource(one) && compiled.has(hashOf(one.words)))) {
      taken.delete(file);
      reasons.set(file, ALREADY_COMPILED);
    }

  const shaders = files.flatMap((file) => taken.get(file) ?? []);
  const used = new Set(
    shaders
      .flatMap(({ path, madeFrom = [] }) => {
        const [file] = fileAndLabelOf(path);
        return [file, ...madeFrom, ...Object.values(givenFilesOf(file)), jobFileOf(file) ?? file];
      })
      .map((path) => resolve(path)),
  );
  // What a shader includes need not compile by itself.
  const rest = files.filter((file) => !used.has(resolve(file)));
  const isHidden = (file: string): boolean => `${sep}${relative(folder, file)}`.includes(`${sep}.`);
  return {
    shaders,
    broken: rest.flatMap((path) => (faults.has(path) ? { path, message: faults.get(path) as string } : [])),
    passedOver: countBySuffix(
      folder,
      rest.filter((file) => !faults.has(file) && !isHidden(file)),
      reasons,
    ),
  };
}
