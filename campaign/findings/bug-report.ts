// The README of a finding, ready to paste into a bug tracker.

import { type Case, isProgram } from '../../case/case.ts';
import type { WrongValue } from '../../judge/causes/first-wrong-value.ts';
import type { Failure, FailureKind } from '../../judge/outcome.ts';
import { describeStepsOn } from '../../replay/describe.ts';
import { validatorArguments } from '../../spirv/environment.ts';
import { portableNameOf } from '../../targets/spec.ts';
import { codeBlock, codeSpan, firstLines, tableRow } from '../report/markdown.ts';
import type { Analysis } from '../tasks.ts';
import { oldYearOf, withoutPath } from './release-age.ts';
import { outputDiffOf, type Reproducer, scriptOf, sourceExcerptOf } from './reproducer.ts';

interface BugReport {
  readonly analysis: Analysis;
  /** That of the reproducer. */
  readonly failure: Failure;
  readonly reproducer: Reproducer;
  readonly wrongValue: WrongValue | undefined;
  readonly variant: Case;
  /** From the last module that passes, which has this many steps fewer. */
  readonly difference: { readonly diff: string; readonly steps: number };
  /** The finding's other files. */
  readonly fileNames: readonly string[];
}

type Paragraph = string | false | undefined;

const CLAIMS: Readonly<Record<FailureKind, string>> = {
  crash: 'crashes on a valid shader',
  hang: 'does not finish on a valid shader',
  error: 'rejects a valid shader',
  'invalid-output': 'turns a valid shader into invalid output',
  'wrong-result': 'changes what a valid shader computes',
};

const CAVEATS: Readonly<Record<Analysis['outcome'], string>> = {
  complete: 'No single step can be left out.',
  'out-of-calls': 'Shrinking ran out of test calls, so fewer steps may do.',
  interrupted: 'Shrinking was cut short; resuming the campaign takes it up again.',
  'not-interesting':
    'It was confirmed in the campaign but did not fail when shrinking began, so it may take several tries.',
};

const FILE_PURPOSES: readonly (readonly [RegExp, string])[] = [
  [/^reduced\.spv(asm)?$/, 'The smallest valid module that fails; it need not compute what the seed does'],
  [/^reduced\.inputs\.json$/, 'Its inputs'],
  [/^reduced(-|\.log)/, 'What the target said, wrote and computed for it'],
  [/^variant\.spv(asm)?$/, 'The module that was found to fail'],
  [/^last-passing\.spv$/, 'The last module that passes'],
  [/^seed\.(spv|facts)$/, 'The shader that the variant was made from, and the facts about it'],
  [/^source-/, 'The files that the seed and its inputs were made from'],
  [/^(seed|variant)\.inputs/, 'The inputs that both were run on'],
  [/^variant\.transformations/, 'The steps from the seed to the variant'],
  [/^original\.transformations$/, 'The steps before shrinking'],
  [/^output\./, 'What the target wrote'],
  [/^(expected|actual)\.txt$/, 'What the seed computes, and what came out'],
  [/^(reduced|variant)\.c$/, 'A program that creates the pipeline from the module of its name'],
  [/^(variant|reduced)\.amber$/, 'An AmberScript test with the inputs and the expected values'],
  [/^(?!source-).*\.png$/, 'The picture as expected, as drawn, and the difference'],
];

function fileTable(names: readonly string[]): string {
  const rows = FILE_PURPOSES.flatMap(([pattern, purpose]) => {
    const matching = names.filter((name) => pattern.test(name));
    return matching.length > 0 ? tableRow([matching.map(codeSpan).join(', '), purpose]) : [];
  });
  return [tableRow(['File', 'What it is']), '|---|---|', ...rows].join('\n');
}

function originOf({ analysis, variant, fileNames }: BugReport): string {
  const { source, shader, configuration } = analysis;
  const seed = isProgram({ name: shader, source }) ? 'a generated program' : `the shader ${codeSpan(shader)}`;
  const flags = configuration.length > 0 ? ` with ${codeSpan(configuration.join(' '))}` : '';
  if (variant.steps.length === 0) return `\`variant.spv\` fails${flags}. It is ${seed}, unchanged.`;
  const inputs = fileNames.includes('seed.inputs.json') ? ' on `seed.inputs.json`' : '';
  return `\`variant.spv\` fails${flags}. It was made from \`seed.spv\`, ${seed}, which does not fail in this way, by steps that keep its meaning${inputs}.`;
}

function blameOf({ pass, reachedBy, targetSpec }: Analysis): Paragraph {
  const reach = reachedBy?.length
    ? `Plain ${reachedBy.map(codeSpan).join(' and ')} ${reachedBy.length > 1 ? 'reach' : 'reaches'} the bug.`
    : reachedBy && 'Neither `-O` nor `-Os` reaches the bug on these modules.';
  return [
    pass && `${codeSpan(pass)} is the first ${targetSpec.type === 'cmd' ? 'link' : 'pass'} that goes wrong.`,
    reach,
  ]
    .filter(Boolean)
    .join(' ');
}

function reproductionSection({ analysis, reproducer, failure }: BugReport): Paragraph[] {
  const { rate, targetSpec, validation, reducedInstructions } = analysis;
  const script = scriptOf(reproducer, failure);
  const validator = codeSpan(['spirv-val', ...validatorArguments(validation)].join(' '));
  const variables = targetSpec.privateEnv.map(codeSpan).join(', ');
  return [
    '## To reproduce',
    rate < 1 && `It shows in about ${Math.ceil(100 * rate)}% of calls.`,
    `The module has ${reducedInstructions} instructions and passes ${validator}. ` +
      `Run this in ${script ? 'an empty folder' : "the finding's folder"}${variables && `, with ${variables} set`}:`,
    codeBlock(script ?? reproducer.command, 'sh'),
  ];
}

function evidenceSection({ failure, reproducer, wrongValue }: BugReport): Paragraph[] {
  const source = sourceExcerptOf(reproducer, failure);
  const diff = outputDiffOf(reproducer);
  return [
    '## What happens',
    codeBlock(firstLines(failure.log, 60), 'text'),
    wrongValue &&
      `The first value that goes wrong is ${codeSpan(wrongValue.instruction)}. It should be ${wrongValue.expected}, and is ${wrongValue.actual}.`,
    source && `From ${codeSpan(source.name)}:`,
    source && codeBlock(firstLines(source.text, 80), 'text'),
    diff && 'What the compiler made of the module:',
    diff && codeBlock(firstLines(diff, 80), 'diff'),
  ];
}

function originSection(report: BugReport): Paragraph[] {
  const { analysis, variant, difference } = report;
  const { entries, originalEntries, outcome, donors } = analysis;
  const added = difference.steps === 1 ? 'one more step' : `${difference.steps} more steps`;
  const steps = [
    `${entries} of the original ${originalEntries} steps are left. ${CAVEATS[outcome]}`,
    codeBlock(firstLines(describeStepsOn(variant.seed, variant.steps), 40), 'text'),
    `From \`last-passing.spv\` to \`variant.spv\`, which has ${added}:`,
    codeBlock(firstLines(difference.diff, 80), 'diff'),
  ];
  return [
    '## How it was found',
    originOf(report),
    donors.length > 0 && `These files may hold code from ${donors.map(codeSpan).join(', ')}, which served as donors.`,
    ...(entries > 0 ? steps : []),
  ];
}

export function readmeOf(report: BugReport): string {
  const { failure, analysis, fileNames } = report;
  const { targetSpec, versions, cause } = analysis;
  const { name, type } = targetSpec;
  const year = oldYearOf(versions);
  const paragraphs = [
    `# ${codeSpan(type !== 'cmd' && name.startsWith(`${type}:`) ? portableNameOf(targetSpec) : name)} ${CLAIMS[failure.kind]}`,
    codeBlock(cause?.signature ?? failure.signature, 'text'),
    blameOf(analysis),
    ...reproductionSection(report),
    ...evidenceSection(report),
    '## Versions',
    codeBlock(versions.map(withoutPath).join('\n'), 'text'),
    year !== undefined &&
      `This is an old release, from ${year}. The bug may be fixed, so try a current one before you file it.`,
    ...originSection(report),
    '## Files',
    fileTable(fileNames),
    `\`spvmorph repro .${type === 'cmd' ? ' --config FILE' : ''}\` runs it again, and exits 1 while the bug is there.`,
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
