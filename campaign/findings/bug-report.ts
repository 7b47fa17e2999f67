// The README of a finding, ready to paste into a bug tracker.

import type { Failure, FailureKind } from '../../judge/outcome.ts';
import type { Step } from '../../proto/sequence.ts';
import { describeSteps } from '../../replay/describe.ts';
import { validatorArguments } from '../../spirv/environment.ts';
import { codeBlock, codeSpan, firstLines, tableRow } from '../report/markdown.ts';
import type { Analysis } from '../tasks.ts';

interface BugReport {
  readonly failure: Failure;
  readonly analysis: Analysis;
  readonly steps: readonly Step[];
  /** From the last module that passes, which has this many steps fewer. */
  readonly difference: { readonly diff: string; readonly steps: number };
  /** The disassembly of the reduced module. */
  readonly reduced: string | undefined;
  /** The finding's other files. */
  readonly fileNames: readonly string[];
}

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
  [/^variant\.spv(asm)?$/, 'The failing module'],
  [/^reduced\.spv(asm)?$/, 'A smaller valid module with the same failure; it need not compute what the seed does'],
  [/^reduced\.inputs\.json$/, 'The inputs of the smaller module'],
  [/^last-passing\.spv$/, 'The last module that passes'],
  [/^seed\.(spv|facts)$/, 'The shader that the variant was made from, and the facts about it'],
  [/^(seed|variant)\.inputs/, 'The inputs that both were run on'],
  [/^variant\.transformations/, 'The steps from the seed to the variant'],
  [/^original\.transformations$/, 'The steps before shrinking'],
  [/^output\./, 'What the target wrote'],
  [/^(expected|actual)\.txt$/, 'What the seed computes, and what came out'],
  [/\.amber$/, 'An AmberScript test with the inputs and the expected values'],
  [/\.png$/, 'The picture as expected, as drawn, and the difference'],
];

function fileTable(names: readonly string[]): string {
  const rows = FILE_PURPOSES.flatMap(([pattern, purpose]) => {
    const matching = names.filter((name) => pattern.test(name));
    return matching.length > 0 ? tableRow([matching.map(codeSpan).join(', '), purpose]) : [];
  });
  return [tableRow(['File', 'What it is']), '|---|---|', ...rows].join('\n');
}

function originOf({ analysis, steps, fileNames }: BugReport): string {
  const validation = codeSpan(['spirv-val', ...validatorArguments(analysis.validation)].join(' '));
  const shader = codeSpan(analysis.shader);
  if (steps.length === 0) return `\`variant.spv\` passes ${validation}. It is the shader ${shader}, unchanged.`;
  const inputs = fileNames.includes('seed.inputs.json') ? ' on `seed.inputs.json`' : '';
  return (
    `\`variant.spv\` passes ${validation}. It was made from \`seed.spv\` (${shader}), ` +
    `which does not fail in this way, by steps that keep its meaning${inputs}.`
  );
}

function stepSections({ analysis, steps, difference }: BugReport): string[] {
  if (steps.length === 0) return [];
  const added = difference.steps === 1 ? 'one more step' : `${difference.steps} more steps`;
  return [
    '## What makes it fail',
    `From \`last-passing.spv\` to \`variant.spv\`, which has ${added}:`,
    codeBlock(firstLines(difference.diff, 200), 'diff'),
    '## Steps from the seed',
    `${analysis.entries} of the original ${analysis.originalEntries} are left. ${CAVEATS[analysis.outcome]}`,
    codeBlock(firstLines(describeSteps(steps), 40), 'text'),
  ];
}

export function readmeOf(report: BugReport): string {
  const { failure, analysis, reduced, fileNames } = report;
  const { targetSpec, rate, donors, command, versions } = analysis;
  const { name, privateEnv, type } = targetSpec;
  const paragraphs = [
    `# ${codeSpan(name)} ${CLAIMS[failure.kind]}`,
    codeBlock(failure.signature, 'text'),
    originOf(report),
    donors.length > 0 && `These files may hold code from ${donors.map(codeSpan).join(', ')}, which served as donors.`,
    '## To reproduce',
    rate < 1 && `It shows in about ${Math.ceil(100 * rate)}% of calls.`,
    privateEnv.length > 0 ? `With ${privateEnv.map(codeSpan).join(', ')} set, in this folder:` : 'In this folder:',
    codeBlock(command, 'sh'),
    '## Versions',
    codeBlock(versions.join('\n'), 'text'),
    '## Log',
    codeBlock(firstLines(failure.log, 60), 'text'),
    ...(reduced
      ? [
          '## Reduced',
          '`reduced.spv` is valid too, and fails in the same way:',
          codeBlock(firstLines(reduced, 120), 'text'),
        ]
      : []),
    ...stepSections(report),
    '## Files',
    fileTable(fileNames),
    `\`spvmorph repro .${type === 'cmd' ? ' --config FILE' : ''}\` runs it again, and exits 1 while the bug is there.`,
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
