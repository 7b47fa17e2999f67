// The files of a finding, and what its record says of them.
import { filesOfCase } from '../../case/case-files.ts';
import { packFiles, unpack, unpackCase } from '../../case/packing.ts';
import { sourcesOf } from '../../case/sources.ts';
import { productVersion } from '../../files/package-root.ts';
import type { Files } from '../../files/write.ts';
import { needsInputs } from '../../judge/candidates.ts';
import type { Cause } from '../../judge/causes/cause.ts';
import { firstWrongValue } from '../../judge/causes/first-wrong-value.ts';
import { codeOf, essentialInstructionsOf, isPlumbing, nameOf } from '../../judge/causes/instruction-names.ts';
import type { Reduction } from '../../judge/causes/investigation.ts';
import type { Hit, Judge } from '../../judge/judge.ts';
import type { Minimiser } from '../../judge/minimiser.ts';
import { subjectOf } from '../../judge/outcome.ts';
import { CannotStart } from '../../process/run-program.ts';
import { versionOf } from '../../process/tools.ts';
import { measure } from '../../replay/reduce/size.ts';
import { moduleOf } from '../../replay/variant-module.ts';
import { readModule } from '../../spirv/read-module.ts';
import { diffModules } from '../../spirv/text/diff.ts';
import { disassemble } from '../../spirv/text/disassemble.ts';
import { newestValidatorProgram } from '../../spirv/validator/validator.ts';
import { describeTarget } from '../../targets/spec.ts';
import type { Reproduction } from '../../targets/target.ts';
import type { Analysis, Filing, PackedHit } from '../tasks.ts';
import { readmeOf } from './bug-report.ts';

export interface Minimised extends Pick<Analysis, 'pass' | 'reachedBy' | 'regression'> {
  readonly minimiser: Minimiser;
  readonly reduction?: Reduction | undefined;
  readonly cause: Cause;
}

type Shown = Pick<Hit, 'case' | 'configuration' | 'failure'>;

/** The target may be out of order when the hit is filed. */
async function unlessAway<T>(ask: () => T | Promise<T>, otherwise: T): Promise<T> {
  try {
    return await ask();
  } catch (error) {
    if (!(error instanceof CannotStart)) throw error;
    return otherwise;
  }
}

function reproductionOf({ examiner }: Judge, shown: Shown, file: string, isPortable = false): Promise<Reproduction> {
  const { case: given, configuration, failure } = shown;
  const ask = (): Reproduction =>
    examiner.reproduction(subjectOf(given), failure.kind, { configuration, file, isPortable });
  return unlessAway(ask, { command: 'spvmorph repro .' });
}

/** Where the symptom names the bug, no experiments were made, and the last instruction of note has to do. */
function triggerOf({ essence, case: { seed } }: Reduction): readonly string[] {
  const module = readModule(seed.words);
  return (
    essence?.pattern.names ??
    codeOf(module)
      .map((at) => nameOf(module, at))
      .filter((name) => !isPlumbing(name))
      .slice(-1)
  );
}

export async function filingOf(judge: Judge, hit: PackedHit, minimised: Minimised): Promise<Filing> {
  const { examiner } = judge;
  const { minimiser, reduction, cause, pass, reachedBy, regression } = minimised;
  const { best, lastPassing, outcome, calls } = minimiser;
  const variant = { case: best, configuration: minimiser.configuration, failure: minimiser.failureOf(best) };
  const smallest: Shown = reduction ?? variant;
  const [words, reduced] = [variant, smallest].map((shown) => moduleOf(shown.case));
  const ofVariant = await reproductionOf(judge, variant, 'variant.spv');
  const ofReduced = reduction && (await reproductionOf(judge, reduction, 'reduced.spv'));
  const masked = ({ configuration }: Shown): string[] => configuration.map((word) => examiner.mask(word));
  const analysis: Analysis = {
    outcome,
    cause: { key: cause.key, signature: cause.signature },
    pass,
    reachedBy,
    regression,
    configuration: masked(variant),
    reducedConfiguration: masked(smallest),
    kinds: [...new Set(best.steps.map(({ kind }) => kind))].sort(),
    instructions: essentialInstructionsOf(reduced),
    trigger: reduction && triggerOf(reduction),
    reducedInstructions: measure(reduced).instructions,
    entries: best.steps.length,
    originalEntries: unpackCase(hit.case).steps.length,
    calls: calls + (reduction?.calls ?? 0),
    rate: hit.rate,
    shader: best.seed.name,
    source: best.seed.source,
    donors: hit.donors,
    validation: best.seed.validation,
    command: (ofReduced ?? ofVariant).command,
    versions: [
      ...(await unlessAway(() => examiner.versions(), [])),
      `spirv-val: ${versionOf(newestValidatorProgram() as string)}`,
      `spvmorph: ${productVersion()}`,
    ],
    targetSpec: describeTarget(examiner.spec),
  };
  const isRun = needsInputs(smallest.failure, examiner.spec);
  const [inputs] = isRun ? smallest.case.inputSets : [];
  const written = smallest.failure.files?.() ?? {};
  const diff = diffModules(moduleOf(lastPassing), words, { beforeName: 'last-passing.spv', afterName: 'variant.spv' });
  const files: Files = {
    ...(reduction ? variant.failure.files?.() : written),
    ...Object.fromEntries(
      Object.entries(reduction ? written : {}).flatMap(([name, bytes]) =>
        name.endsWith('.png') ? [] : [[`reduced-${name}`, bytes]],
      ),
    ),
    ...ofVariant.files,
    ...ofReduced?.files,
    ...sourcesOf(best.seed.words),
    ...filesOfCase(best, words),
    'reduced.spv': reduced,
    'reduced.spvasm': disassemble(reduced),
    ...(inputs && { 'reduced.inputs.json': inputs }),
    ...(reduction && { 'reduced.log': reduction.failure.log }),
    ...(best.steps.length > 0 && { 'last-passing.spv': moduleOf(lastPassing), 'variant.diff': diff }),
    'variant.spvasm': disassemble(words),
    'original.transformations': unpack(hit.case.sequence),
    'target.log': variant.failure.log,
  };
  const readme = readmeOf({
    analysis,
    failure: smallest.failure,
    reproducer: {
      words: reduced,
      inputs,
      written,
      command: (await reproductionOf(judge, smallest, 'reduced.spv', true)).command,
    },
    wrongValue: reduction && isRun ? firstWrongValue(reduction.case, reduction.failure.output) : undefined,
    variant: best,
    difference: { diff, steps: best.steps.length - lastPassing.steps.length },
    fileNames: Object.keys(files),
  });
  return { analysis, files: packFiles({ ...files, 'README.md': readme }) };
}
