import { versionOf } from '../../process/tools.ts';
import type { Step } from '../../proto/sequence.ts';
import { describeSteps } from '../../replay/describe.ts';
import { validatorArguments } from '../../spirv/environment.ts';
import { diffModules } from '../../spirv/text/diff.ts';
import { disassemble } from '../../spirv/text/disassemble.ts';
import { newestValidatorProgram } from '../../spirv/validator/validator.ts';
import type { FailureKind, Files } from '../../targets/target.ts';
import { codeBlock, codeSpan, firstLines, tableRow } from '../report/markdown.ts';
import type { Analysis, Hit } from '../tasks.ts';

interface Evidence {
  readonly hit: Hit;
  readonly analysis: Analysis;
  readonly log: string;
  readonly failing: { readonly words: Uint32Array; readonly steps: readonly Step[] };
  readonly lastPassing: Evidence['failing'];
  readonly reduced: Uint32Array | undefined;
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
  'not-interesting': 'It failed twice in the campaign but not when shrinking began, so it may take several tries.',
};

const FILE_PURPOSES: readonly (readonly [RegExp, string])[] = [
  [/^variant\.spv(asm)?$/, 'The failing module'],
  [/^reduced\.spv(asm)?$/, 'A smaller valid module with the same crash; it need not compute what the seed does'],
  [/^last-passing\.spv$/, 'The last module that passes'],
  [/^seed\.(spv|facts)$/, 'The shader that the variant was made from, and the facts about it'],
  [/^seed\.inputs\.json$/, 'The inputs that both were run on'],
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

/** The log, the disassembly, the diff and a README to paste into a bug tracker. */
export function bugReportFiles({ hit, analysis, log, failing, lastPassing, reduced, fileNames }: Evidence): Files {
  const diff = diffModules(lastPassing.words, failing.words, {
    beforeName: 'last-passing.spv',
    afterName: 'variant.spv',
  });
  const validator = newestValidatorProgram() as string;
  const validation = ['spirv-val', ...validatorArguments(analysis.validation)].join(' ');
  const added = failing.steps.length - lastPassing.steps.length;
  const readme = [
    `# ${codeSpan(hit.target)} ${CLAIMS[hit.kind]}`,
    codeBlock(hit.signature, 'text'),
    `\`variant.spv\` passes ${codeSpan(validation)}. It was made from \`seed.spv\` (${codeSpan(analysis.shader)}), ` +
      `which the target handles, by steps that keep its meaning${fileNames.includes('seed.inputs.json') ? ' on `seed.inputs.json`' : ''}.`,
    '## To reproduce',
    'In this folder:',
    codeBlock(analysis.command, 'sh'),
    '## Versions',
    codeBlock([...analysis.versions, `spirv-val: ${versionOf(validator)}`].join('\n'), 'text'),
    '## Log',
    codeBlock(firstLines(log, 60), 'text'),
    ...(reduced
      ? [
          '## Reduced',
          '`reduced.spv` is valid too, and crashes in the same way:',
          codeBlock(firstLines(disassemble(reduced), 120), 'text'),
        ]
      : []),
    '## What makes it fail',
    `From \`last-passing.spv\` to \`variant.spv\`, which has ${added === 1 ? 'one more step' : `${added} more steps`}:`,
    codeBlock(firstLines(diff, 200), 'diff'),
    '## Steps from the seed',
    `${analysis.entries} of the original ${analysis.originalEntries} are left. ${CAVEATS[analysis.outcome]}`,
    codeBlock(firstLines(describeSteps(failing.steps), 40), 'text'),
    '## Files',
    fileTable(fileNames),
    '`spvmorph repro .` runs it again, and exits 1 while the bug is there.',
  ];
  return { 'target.log': log, 'variant.diff': diff, 'README.md': `${readme.join('\n\n')}\n` };
}
