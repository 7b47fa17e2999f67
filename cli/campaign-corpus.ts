// The seeds and donors that a campaign's settings stand for.
import type { CampaignOptions } from '../campaign/campaign.ts';
import { BUILT_IN, type Settings } from '../campaign/config.ts';
import type { CorpusShader, Donor, Plan } from '../campaign/plan.ts';
import { isFiledIn } from '../campaign/state/folder.ts';
import { identityOf } from '../campaign/state/identity.ts';
import { holdsCampaign, loadCampaign } from '../campaign/state/loading.ts';
import { pack, packSeed } from '../case/packing.ts';
import { readDonors } from '../corpus/donors.ts';
import { distinctNames } from '../corpus/names.ts';
import { builtInCorpusFolder, extraSeedsFolder, listShaders, readShader, type Shader } from '../corpus/shader.ts';
import { InputError, unlessBadInput } from '../files/input-error.ts';
import { requireValidator, withOldestVulkan } from '../spirv/validator/validator.ts';
import { writeModule } from '../spirv/write-module.ts';
import { validationOf } from './flags.ts';
import { openPath, shadersOf } from './inputs.ts';
import { warn } from './messages.ts';

type Seeds = Pick<CampaignOptions, 'corpus' | 'donors' | 'skippedFiles' | 'notes'>;

/** The built-in shaders that the first release lacked. Its campaigns resume without them. */
const LATER_SHADERS =
  'buffer-banks line-ribbons meshlet-choice-ssa meshlet-fan patch-bulge patch-levels-ssa texture-stack'.split(' ');

/** Each shader with the environment that it and its variants are held to. */
function corpusOf(settings: Settings, own: readonly Shader[], asFirstReleased: boolean): CorpusShader[] {
  const validation = validationOf(settings);
  const validate = requireValidator('A campaign', { inProcess: true });
  const hasBuiltIn = settings.corpus?.includes(BUILT_IN) ?? true;
  // The built-in shaders need no vetting, but some are too new for an old --target-env or an old spirv-val.
  const folders = hasBuiltIn ? [builtInCorpusFolder(), ...(asFirstReleased ? [] : [extraSeedsFolder()])] : [];
  const builtIn = folders.flatMap(listShaders).map((file) => readShader(file));
  const shaders = [
    ...builtIn.filter(
      ({ name, words }) => !(asFirstReleased && LATER_SHADERS.includes(name)) && !validate(words, validation),
    ),
    ...own,
  ];
  const names = distinctNames(shaders);
  return shaders.map((shader, at) => {
    const held = withOldestVulkan(validate, shader.words, validation);
    return {
      ...packSeed({ ...shader, name: names[at], source: 'corpus', validation: held }),
      inputs: shader.inputsText,
    };
  });
}

/** The built-in corpus unless the user names others: a finding may hold a donor's code, and findings get published. */
function donorsOf(settings: Settings, options: Parameters<typeof readDonors>[2]): Donor[] {
  const donors = readDonors(settings.donors, validationOf(settings), options);
  const names = distinctNames(donors);
  return donors.map(({ module }, at) => ({ name: settings.donors && names[at], module: pack(writeModule(module)) }));
}

/** `announce` says what was left out, and throws if a folder gave nothing. */
function readSeeds(settings: Settings, out: string, modulesOnly: boolean): Seeds & { announce(): void } {
  // The campaign's folder may lie in the corpus, which must be the same when it resumes.
  const selection = { modulesOnly, isIgnored: (file: string) => isFiledIn(out, file) };
  const paths = (settings.corpus ?? []).filter((path) => path !== BUILT_IN);
  const found = paths.map((path) => openPath(path, validationOf(settings), selection));
  const aboutDonors: string[] = [];
  return {
    corpus: corpusOf(
      settings,
      found.flatMap(({ shaders }) => shaders),
      modulesOnly,
    ),
    donors: donorsOf(settings, { modulesOnly, report: (message) => aboutDonors.push(message) }),
    skippedFiles: found.flatMap(({ broken }) => broken.map(({ path }) => path)),
    notes: found.flatMap(({ passedOver }) => passedOver ?? []),
    announce() {
      for (const [at, path] of paths.entries()) shadersOf(path, found[at]);
      for (const message of aboutDonors) warn(message);
    },
  };
}

function wasBegunWith(out: string, { corpus, donors }: Seeds): boolean {
  const plan = {
    corpus,
    donors,
    randomSeed: 0,
    generation: {},
    targets: [],
    signatures: [],
    shrinkCalls: 0,
    reduceCalls: 0,
  };
  const now = identityOf(plan, { shard: { index: 0, count: 1 }, guidance: false, targets: [], baseline: undefined });
  const [{ identity: then }] = loadCampaign(out).state.parts;
  // The first release's donors are not on record.
  return (
    then['corpus or validation flags'] === now['corpus or validation flags'] &&
    (then.donors ?? now.donors) === now.donors
  );
}

/** A campaign that was begun with the modules of its folders alone resumes with those, whatever else they or the built-in corpus now hold. */
export function seedsFor(settings: Settings, out: string): Seeds {
  const modules = holdsCampaign(out) ? unlessBadInput(() => readSeeds(settings, out, true)) : undefined;
  const { announce, ...seeds } = modules && wasBegunWith(out, modules) ? modules : readSeeds(settings, out, false);
  announce();
  if (seeds.corpus.length === 0) throw new InputError('no shader of the corpus can be used with these flags');
  return seeds;
}

export function programsFor({ generate, corpus, targetEnv }: Settings): Pick<Plan, 'programs'> {
  const isDefault = (corpus?.includes(BUILT_IN) ?? true) && !targetEnv?.startsWith('open');
  return { programs: (generate ?? isDefault) ? { targetEnv } : undefined };
}
