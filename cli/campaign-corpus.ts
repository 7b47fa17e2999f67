// The seeds and donors that a campaign's settings stand for.
import { existsSync } from 'node:fs';
import { BUILT_IN, type Settings } from '../campaign/config.ts';
import type { CorpusShader, Donor, Plan } from '../campaign/plan.ts';
import { isFiledIn } from '../campaign/state/folder.ts';
import { pack, packSeed } from '../case/packing.ts';
import { givenFilesOf } from '../case/side-files.ts';
import { readDonors } from '../corpus/donors.ts';
import { distinctNames } from '../corpus/names.ts';
import { builtInCorpusFolder, listShaders, readShader } from '../corpus/shader.ts';
import { InputError } from '../files/input-error.ts';
import { readText } from '../files/read.ts';
import { requireValidator, withOldestVulkan } from '../spirv/validator/validator.ts';
import { writeModule } from '../spirv/write-module.ts';
import { validationOf } from './flags.ts';
import { openShaders } from './inputs.ts';

/** Each shader with the environment that it and its variants are held to, and the files that were left out. */
export function openCorpus(settings: Settings, out: string): { corpus: CorpusShader[]; skippedFiles: string[] } {
  const validation = validationOf(settings);
  const validate = requireValidator('A campaign', { inProcess: true });
  // The campaign's folder may lie in the corpus, which must be the same when it resumes.
  const listSeeds = (path: string): string[] =>
    listShaders(path).filter((file) => file === path || !isFiledIn(out, file));
  const given = settings.corpus ?? [BUILT_IN];
  const own = given.filter((path) => path !== BUILT_IN);
  // The built-in shaders need no vetting, but some are too new for an old --target-env or an old spirv-val.
  const builtIn = given.includes(BUILT_IN) ? listShaders(builtInCorpusFolder()).map((file) => readShader(file)) : [];
  const opened = [
    ...builtIn.filter(({ words }) => !validate(words, validation)),
    ...openShaders(own, validation, listSeeds),
  ];
  if (opened.length === 0) throw new InputError('no shader of the corpus can be used with these flags');
  const paths = opened.map(({ path }) => path);
  const names = distinctNames(paths);
  const corpus = opened.map((shader, at) => {
    const { inputs } = givenFilesOf(shader.path);
    const held = withOldestVulkan(validate, shader.words, validation);
    const seed = packSeed({ ...shader, name: names[at], source: 'corpus', validation: held });
    return { ...seed, inputs: existsSync(inputs) ? readText(inputs) : undefined };
  });
  const taken = new Set(paths);
  return { corpus, skippedFiles: own.flatMap(listSeeds).filter((file) => !taken.has(file)) };
}

export function programsFor({ generate, corpus, targetEnv }: Settings): Pick<Plan, 'programs'> {
  const isDefault = (corpus?.includes(BUILT_IN) ?? true) && !targetEnv?.startsWith('open');
  return { programs: (generate ?? isDefault) ? { targetEnv } : undefined };
}

/** The built-in corpus unless the user names others: a finding may hold a donor's code, and findings get published. */
export function donorsFor(settings: Settings): Donor[] {
  const donors = readDonors(settings.donors, validationOf(settings));
  const names = distinctNames(donors.map(({ path }) => path));
  return donors.map(({ module }, at) => ({ name: settings.donors && names[at], module: pack(writeModule(module)) }));
}
