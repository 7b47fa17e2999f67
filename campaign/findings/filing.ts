// Minimises a hit and makes the files of its finding.
import { filesOfCase } from '../../case/case-files.ts';
import { packFiles, unpack, unpackCase } from '../../case/packing.ts';
import { productVersion } from '../../files/package-root.ts';
import type { Files } from '../../files/write.ts';
import { essentialInstructionsOf } from '../../judge/essence.ts';
import type { Judge } from '../../judge/judge.ts';
import { Minimiser } from '../../judge/minimiser.ts';
import { subjectOf, symptomOf } from '../../judge/outcome.ts';
import { CannotStart } from '../../process/run-program.ts';
import { versionOf } from '../../process/tools.ts';
import { moduleOf } from '../../replay/variant-module.ts';
import { diffModules } from '../../spirv/text/diff.ts';
import { disassemble } from '../../spirv/text/disassemble.ts';
import { newestValidatorProgram } from '../../spirv/validator/validator.ts';
import { describeTarget } from '../../targets/spec.ts';
import type { Plan } from '../plan.ts';
import type { Analysis, Filing, PackedHit } from '../tasks.ts';
import { readmeOf } from './bug-report.ts';

type Limits = Pick<Plan, 'shrinkCalls' | 'reduceCalls'>;

function reducedFiles({ reduced }: Minimiser): Files {
  if (!reduced) return {};
  const [inputs] = reduced.inputSets;
  const { words } = reduced.seed;
  return {
    'reduced.spv': words,
    'reduced.spvasm': disassemble(words),
    ...(inputs && { 'reduced.inputs.json': inputs }),
  };
}

/** What needs the target, which may be out of order when the hit is filed. */
async function fromTarget({ examiner }: Judge, { best, configuration }: Minimiser, { kind }: PackedHit) {
  try {
    const versions = await examiner.versions();
    return { versions, ...examiner.reproduction(subjectOf(best), configuration, 'variant.spv', kind) };
  } catch (error) {
    if (!(error instanceof CannotStart)) throw error;
    return { versions: [], command: 'spvmorph repro .', files: {} };
  }
}

async function filingOf(judge: Judge, minimiser: Minimiser, hit: PackedHit, originalEntries: number): Promise<Filing> {
  const { best, lastPassing, reduced, outcome, calls } = minimiser;
  const words = moduleOf(best);
  const failure = minimiser.failureOf(best);
  const { versions, command, files: reproducers } = await fromTarget(judge, minimiser, hit);
  const analysis: Analysis = {
    outcome,
    configuration: minimiser.configuration.map((word) => judge.examiner.mask(word)),
    kinds: [...new Set(best.steps.map(({ kind }) => kind))].sort(),
    instructions: essentialInstructionsOf(reduced?.seed.words ?? words),
    entries: best.steps.length,
    originalEntries,
    calls,
    rate: hit.rate,
    shader: best.seed.name,
    source: best.seed.source,
    donors: hit.donors,
    validation: best.seed.validation,
    command,
    versions: [
      ...versions,
      `spirv-val: ${versionOf(newestValidatorProgram() as string)}`,
      `spvmorph: ${productVersion()}`,
    ],
    targetSpec: describeTarget(judge.examiner.spec),
  };
  const diff = diffModules(moduleOf(lastPassing), words, { beforeName: 'last-passing.spv', afterName: 'variant.spv' });
  const files: Files = {
    ...failure.files?.(),
    ...reproducers,
    ...filesOfCase(best, words),
    ...reducedFiles(minimiser),
    ...(best.steps.length > 0 && { 'last-passing.spv': moduleOf(lastPassing), 'variant.diff': diff }),
    'variant.spvasm': disassemble(words),
    'original.transformations': unpack(hit.case.sequence),
    'target.log': failure.log,
  };
  const readme = readmeOf({
    failure,
    analysis,
    steps: best.steps,
    difference: { diff, steps: best.steps.length - lastPassing.steps.length },
    reduced: reduced && disassemble(reduced.seed.words),
    fileNames: Object.keys(files),
  });
  return { analysis, files: packFiles({ ...files, 'README.md': readme }) };
}

/** Once `signal` fires, it files the best that it has. While the target is out of order, it files the hit as it came. */
export async function fileHit(
  judge: Judge,
  packed: PackedHit,
  { shrinkCalls, reduceCalls }: Limits,
  signal: AbortSignal,
): Promise<{ filing: Filing; outage: string | undefined }> {
  const { log, rate } = packed;
  const given = { case: unpackCase(packed.case), failure: { ...symptomOf(packed), log }, rate };
  const untouched = new Minimiser(judge, { ...given, configuration: packed.configuration }, signal);
  let minimiser = untouched;
  let outage: string | undefined;
  try {
    outage = signal.aborted ? undefined : await judge.control.prepare();
    if (!signal.aborted && !outage) {
      minimiser = new Minimiser(
        judge,
        { ...given, configuration: await judge.examiner.adopt(packed.configuration) },
        signal,
      );
      await minimiser.shrink({ maxCalls: shrinkCalls });
      if ((await minimiser.reduce({ maxCalls: reduceCalls })).outcome === 'interrupted')
        minimiser.outcome = 'interrupted';
      outage = signal.aborted ? undefined : await judge.control.check();
    }
  } catch (error) {
    if (!(error instanceof CannotStart)) throw error;
    outage = judge.examiner.mask(error.message);
  }
  return { filing: await filingOf(judge, outage ? untouched : minimiser, packed, given.case.steps.length), outage };
}
