// The seeds and donors that a campaign's settings stand for.

import type { Settings } from '../campaign/config.ts';
import { isFiledIn } from '../campaign/state/folder.ts';
import { readDonors } from '../corpus/donors.ts';
import { builtInCorpusFolder, listShaders, readShader, type Shader } from '../corpus/shader.ts';
import { InputError } from '../files/input-error.ts';
import { prepareOracle } from '../interpreter/oracle.ts';
import { requireValidator, withOldestVulkan } from '../spirv/validator/validator.ts';
import { writeModule } from '../spirv/write-module.ts';
import { validationOf } from './flags.ts';
import { openShaders } from './inputs.ts';
import { warn } from './messages.ts';

/** Of a large corpus, only this many shaders, evenly spread, are the default donors. */
const MAX_DONORS = 200;

function hasFittingInputs(shader: Shader): boolean {
  try {
    if (shader.overrides) prepareOracle(shader);
    return true;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(`skipped ${error.message}`);
    return false;
  }
}

/** Each shader with the environment that it and its variants are held to, and the files that were left out. */
export function openCorpus(settings: Settings, out: string): { shaders: Shader[]; skippedFiles: string[] } {
  const validation = validationOf(settings);
  const validate = requireValidator('A campaign', { inProcess: true });
  // The campaign's folder may lie in the corpus, which must be the same when it resumes.
  const listSeeds = (path: string): string[] =>
    listShaders(path).filter((file) => file === path || !isFiledIn(out, file));
  const files = (settings.corpus ?? [builtInCorpusFolder()]).flatMap(listSeeds);
  // The built-in shaders need no vetting, but some are too new for an old --target-env or an old spirv-val.
  const opened = settings.corpus
    ? openShaders(settings.corpus, validation, listSeeds).filter(hasFittingInputs)
    : files.map((file) => readShader(file)).filter(({ words }) => !validate(words, validation));
  if (opened.length === 0) throw new InputError('no shader of the corpus can be used with these flags');
  const paths = new Set(opened.map(({ path }) => path));
  return {
    shaders: opened.map((shader) => ({ ...shader, validation: withOldestVulkan(validate, shader.words, validation) })),
    skippedFiles: settings.corpus ? files.filter((file) => !paths.has(file)) : [],
  };
}

export function donorsFor(settings: Settings, shaders: readonly Shader[]): Uint32Array[] {
  if (settings.donors) return readDonors(settings.donors, validationOf(settings)).map(writeModule);
  return shaders.filter((_, at) => at % Math.ceil(shaders.length / MAX_DONORS) === 0).map(({ words }) => words);
}
