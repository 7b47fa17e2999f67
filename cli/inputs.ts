// The files that commands are given, opened and vetted.
import { existsSync } from 'node:fs';
import type { Case } from '../case/case.ts';
import { checkOrigin, inputsOfSequence, isPinned } from '../case/origin.ts';
import { type BareCase, bareCaseOf } from '../case/reference.ts';
import { readSequence } from '../case/sequence-files.ts';
import { type Folder, readFolder, type Selection } from '../corpus/folder.ts';
import { readShaders, type Shader } from '../corpus/shader.ts';
import { isFolder } from '../files/folders.ts';
import { InputError, naming, unlessBadInput } from '../files/input-error.ts';
import { readParsed } from '../files/read.ts';
import { overridesFromJson } from '../interpreter/inputs-json.ts';
import type { Sequence } from '../proto/sequence.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import { findValidator } from '../spirv/validator/validator.ts';
import { Context } from '../transformations/engine/context.ts';
import { inform, warn } from './messages.ts';

export interface OpenedShader extends Shader {
  /** Its case with no steps. Choosing inputs runs the shader, so that waits until it is asked for. */
  bareCase(): BareCase;
  /** The file's seeds that were not taken. */
  readonly others?: readonly OpenedShader[];
}

/** A script's or a job's inputs do not count. */
const hasInputsFile = ({ overrides }: Shader): boolean => overrides?.path?.endsWith('.inputs.json') ?? false;

/** Where spirv-val is installed, it has the last word. */
function openFile(path: string, validation: ValidationOptions, modulesOnly?: boolean): OpenedShader[] {
  return readShaders(path, { validation, validate: findValidator(), modulesOnly }).map((shader) => {
    const ignored = shader.facts.length > 0 ? new Context(shader).ignoredFacts : [];
    const misfits = ignored.map((index) => `${shader.path}: fact ${index} does not fit this shader and is ignored`);
    let bare: BareCase | undefined;
    const bareCase = (): BareCase => {
      bare ??= bareCaseOf(shader);
      return bare;
    };
    return { ...shader, notes: [...(shader.notes ?? []), ...misfits], bareCase };
  });
}

function showNotes(shaders: readonly Shader[]): void {
  for (const note of new Set(shaders.flatMap(({ notes = [] }) => notes))) warn(note);
}

/** Of a file's several seeds, the last. `isForSequence` leaves the choice to `openSequence`. */
export function openShader(path: string, validation: ValidationOptions, { isForSequence = false } = {}): OpenedShader {
  const others = openFile(path, validation);
  const shader = others.pop() as OpenedShader;
  if (others.length > 0 && !isForSequence)
    inform(`taking ${shader.path}; the other seeds are ${others.map((other) => other.path).join(', ')}`);
  showNotes([shader]);
  return { ...shader, others };
}

/** All the seeds of a file or a folder. A bad file that is named is an error; one in a folder is left out. */
export function openPath(path: string, validation: ValidationOptions, selection: Selection = {}): Folder<OpenedShader> {
  const open = (file: string): OpenedShader[] => {
    const shaders = openFile(file, validation, selection.modulesOnly);
    // An inputs file that does not fit shows now, and not in the middle of the work. A test's inputs were made to fit.
    for (const shader of shaders) if (hasInputsFile(shader)) shader.bareCase();
    return shaders;
  };
  return isFolder(path)
    ? readFolder(path, open, selection)
    : { shaders: open(path), broken: [], passedOver: undefined };
}

export function showRemarks({ shaders, passedOver }: Folder<Shader>): void {
  showNotes(shaders);
  if (passedOver) warn(passedOver);
}

/** Says what was left out. Throws if that was everything. */
export function shadersOf(path: string, found: Folder<OpenedShader>): OpenedShader[] {
  const { shaders, broken } = found;
  for (const { message } of broken) warn(`skipped ${message}`);
  showRemarks(found);
  if (shaders.length === 0) throw new InputError(`${path}: the folder holds no valid shader`);
  return shaders;
}

export function openShaders(paths: readonly string[], validation: ValidationOptions): OpenedShader[] {
  return paths.flatMap((path) => shadersOf(path, openPath(path, validation)));
}

/** The inputs that were written beside a sequence, as its seed takes them. */
function inputsBeside(sequencePath: string, shader: Shader): readonly string[] {
  const path = sequencePath.replace(/\.transformations(_json)?$/, '.inputs.json');
  if (path === sequencePath || !existsSync(path)) return [];
  return bareCaseOf({ ...shader, overrides: readParsed(path, overridesFromJson) }).inputSets;
}

function startOf(sequence: Sequence, path: string, shader: OpenedShader): Case {
  const start = shader.bareCase();
  naming(path, () => checkOrigin(sequence, start.seed, shader.path));
  // Another version may choose other inputs for a seed that has no file of them.
  const beside = isPinned(sequence) && !hasInputsFile(shader) ? inputsBeside(path, shader) : [];
  return { ...start, inputSets: naming(path, () => inputsOfSequence(sequence, start.inputSets, beside)) };
}

/** A sequence, and the case that it starts from: the seed that it was made for, with the inputs on which its steps hold. */
export function openSequence(path: string, shader: OpenedShader, anySeed = false): { sequence: Sequence; start: Case } {
  const sequence = readSequence(path);
  if (anySeed) return { sequence, start: shader.bareCase() };
  for (const candidate of shader.others?.length ? [shader, ...shader.others] : []) {
    const start = unlessBadInput(() => startOf(sequence, path, candidate));
    if (start) return { sequence, start };
  }
  return { sequence, start: startOf(sequence, path, shader) };
}
