import { existsSync } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import { ModuleOutput } from '../case/module-output.ts';
import type { GivenSeed } from '../case/reference.ts';
import { givenFilesOf, MODULE_EXTENSION } from '../case/side-files.ts';
import { SOURCE_PREFIX, withSources } from '../case/sources.ts';
import { findFiles, isFolder } from '../files/folders.ts';
import { InputError, naming } from '../files/input-error.ts';
import { packagePath } from '../files/package-root.ts';
import { decodeText, readBytes, readParsed, readText, STANDARD_STREAM } from '../files/read.ts';
import type { Files } from '../files/write.ts';
import { overridesFromJson } from '../interpreter/inputs-json.ts';
import { factsFromJson } from '../proto/json-codec.ts';
import { checkModule } from '../spirv/checker/check.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import { checkTypeNesting } from '../spirv/nesting.ts';
import { readModule } from '../spirv/read-module.ts';
import { describeRejection } from '../spirv/validator/rejection.ts';
import type { Validate } from '../spirv/validator/validator.ts';
import { offersOfScript } from './amber/offers.ts';
import { offersOfSource } from './languages/source-file.ts';
import { LANGUAGE_EXTENSION } from './languages/stages.ts';
import type { Offer } from './offer.ts';
import { formatOf, wordsOfShaderFile } from './shader-formats.ts';
import { checkJob, jobFileOf, shadersOfJob, withJob } from './shader-job.ts';
import { mergedInputs } from './test-inputs.ts';

/** A seed that was read from a file. */
export interface Shader extends GivenSeed {
  /** What reads it again: the file's path, and `#LABEL` if that holds several. */
  readonly path: string;
  /** The file's name, less an extension that does not tell its stage, and with the label if it has one. */
  readonly name: string;
  /** The text of an inputs file that says what `overrides` does. */
  readonly inputsText?: string | undefined;
  /** The paths of the sources, scripts and jobs that it was made from. */
  readonly madeFrom?: readonly string[];
  /** What of those could not be used. */
  readonly notes?: readonly string[];
}

export interface Reading {
  readonly validation: ValidationOptions;
  /** It has the last word on what is valid where it is given, and our structural checker otherwise. */
  readonly validate?: Validate | undefined;
  /** No job is read beside a module, and a folder stands for its modules alone. */
  readonly modulesOnly?: boolean;
}

export function builtInCorpusFolder(): string {
  return packagePath('corpus', 'shaders');
}

/** Further seeds of campaigns, for rare passes and stages. They are no donors, and the interpreter models only some. */
export function extraSeedsFolder(): string {
  return packagePath('corpus', 'extras');
}

/** The path itself or, for a folder, the modules in and below it, sorted. */
export function listShaders(path: string): string[] {
  return isFolder(path) ? findFiles(path, MODULE_EXTENSION) : [path];
}

/** `FILE#LABEL` picks one of a file's seeds, unless a file has that very name. */
export function fileAndLabelOf(path: string): [file: string, label?: string] {
  const [, file, label] = /^(.*)#([^#/]+)$/s.exec(path) ?? [];
  return file && !existsSync(path) && existsSync(file) ? [file, label] : [path];
}

const plainName = (name: string): string => name.replace(/[^\w.+-]/g, '_');

/** A finding's folder is flat, and keeps none of the user's folders. */
function keptFiles(paths: readonly string[]): Files {
  const files: Record<string, Uint8Array> = {};
  for (const [at, path] of paths.entries()) {
    const name = plainName(basename(path)).slice(-100);
    files[`${SOURCE_PREFIX}${SOURCE_PREFIX + name in files ? `${at}-` : ''}${name}`] = readBytes(path);
  }
  return files;
}

/** After `fuzz a.frag -o a.spv`, the side files of that name are the variant's. */
function sideFilesFor(file: string, isModule: boolean): Partial<ReturnType<typeof givenFilesOf>> {
  if (file === STANDARD_STREAM) return {};
  const sides = givenFilesOf(file);
  const modules = isModule ? [] : ['.spv', '.spvasm'].map((suffix) => sides.facts.replace(/\.facts$/, suffix));
  return modules.some((path) => existsSync(path) && new ModuleOutput(path).hasOurStamp) ? {} : sides;
}

function inputsOf({ inputs, sources }: Offer, path: string | undefined): Pick<Shader, 'overrides' | 'inputsText'> {
  const text = path !== undefined && existsSync(path) ? readText(path) : undefined;
  const own = path !== undefined && text !== undefined ? naming(path, () => overridesFromJson(text, path)) : undefined;
  if (!inputs) return own ? { overrides: own, inputsText: text } : {};
  const merged = mergedInputs([inputs, own ?? {}]);
  const inputsText = JSON.stringify({ ...merged, path: undefined });
  return { overrides: { ...merged, path: own?.path ?? sources.at(-1) }, inputsText };
}

function shadersInFile(file: string, { validation, validate, modulesOnly }: Reading, job = jobFileOf(file)): Shader[] {
  const { targetEnv } = validation;
  const bytes = readBytes(file);
  const format = formatOf(bytes, file);
  const vet = (words: Uint32Array): void => vetModule(words, validation, validate);
  const offers: Offer[] =
    format === 'script'
      ? offersOfScript(file, decodeText(bytes), { targetEnv, vet })
      : format === 'source'
        ? offersOfSource({ path: file, firstLine: 1, text: decodeText(bytes) }, targetEnv)
        : [{ label: '', sources: [], words: naming(file, () => wordsOfShaderFile(bytes, extname(file), targetEnv)) }];
  // The tests vet the built-in corpus, which most runs load as donors.
  if (format !== 'script' && (validate || ![builtInCorpusFolder(), extraSeedsFolder()].includes(dirname(file))))
    for (const { words } of offers) naming(format === 'source' ? `${file}, once compiled` : file, () => vet(words));
  const sides = sideFilesFor(file, format === 'module');
  const facts = sides.facts !== undefined && existsSync(sides.facts) ? readParsed(sides.facts, factsFromJson) : [];
  const stem = format === 'source' ? basename(file).replace(LANGUAGE_EXTENSION, '') : basename(file, extname(file));
  return offers.map((bare) => {
    const offer = modulesOnly ? bare : withJob(bare, job, facts);
    const label = offers.length > 1 ? plainName(offer.label) : undefined;
    const madeFrom = [...new Set(offer.sources)];
    return {
      path: label ? `${file}#${label}` : file,
      name: label ? `${stem}.${label}` : stem,
      words: withSources(offer.words, keptFiles(madeFrom)),
      facts,
      validation,
      ...inputsOf(offer, sides.inputs),
      ...(madeFrom.length > 0 && { madeFrom, notes: offer.notes ?? [] }),
    };
  });
}

/**
 * The one or more seeds of a module, a source, an AmberScript or a shader job, with the facts and inputs beside them.
 * An invalid module is an `InputError`.
 */
export function readShaders(path: string, reading: Reading): Shader[] {
  const [file, label] = fileAndLabelOf(path);
  const stages = existsSync(file) ? shadersOfJob(file) : [];
  if (stages.length > 0) checkJob(file);
  const shaders =
    stages.length > 0 ? stages.flatMap((one) => shadersInFile(one, reading, file)) : shadersInFile(file, reading);
  if (label === undefined) return shaders;
  const chosen = shaders.filter((shader) => shader.path === path || shader.path.startsWith(`${path}.`));
  if (chosen.length > 0) return chosen;
  throw new InputError(`${path}: there is no such seed; give ${shaders.map((shader) => shader.path).join(' or ')}`);
}

/** Of several seeds, the last. */
export function readShader(path: string, validation: ValidationOptions = {}, validate?: Validate): Shader {
  return readShaders(path, { validation, validate }).at(-1) as Shader;
}

export function vetModule(words: Uint32Array, validation: ValidationOptions, validate?: Validate): void {
  checkTypeNesting(words);
  const module = readModule(words);
  const complaint = validate ? validate(words, validation) : checkModule(module, validation);
  if (complaint)
    throw new InputError(validate ? describeRejection(module, validation, complaint) : `invalid module: ${complaint}`);
}
