import { FIRST_OWN_NUMBER, infoOf } from '../../proto/schema.ts';
import type { FieldSheet } from '../../replay/kind-sheet.ts';
import { themes } from '../../transformations/registry.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { jsonFlag } from '../flags.ts';
import { print, printJson } from '../messages.ts';

interface Row {
  readonly name: string;
  readonly number: number;
  readonly theme: string;
  readonly portable: boolean;
  readonly summary: string;
}

interface Sheet extends Row {
  readonly comment: string | undefined;
  readonly inexact: boolean;
  readonly needsPinnedInputs: boolean;
  readonly fields: readonly FieldSheet[];
  readonly enabledBy: readonly string[];
}

async function sheetOf(given: string, rows: readonly Row[]): Promise<Sheet> {
  const { enablersOf, messageSheetOf, transformationNamed } = await import('../../replay/kind-sheet.ts');
  const transformation = transformationNamed(given);
  const { kind, inexact, needsPinnedInputs } = transformation;
  const { bareCaseOf, pinnedSeedOf } = await import('../../case/reference.ts');
  const { builtInCorpusFolder, listShaders, readShader } = await import('../../corpus/shader.ts');
  const { randomFor } = await import('../../fuzz/random.ts');
  const seeds = listShaders(builtInCorpusFolder())
    .map((path) => readShader(path))
    .map((shader) => (needsPinnedInputs ? pinnedSeedOf(bareCaseOf(shader)) : shader));
  const enabledBy = enablersOf(transformation, seeds, randomFor(0));
  const row = rows.find(({ name }) => name === kind) as Row;
  return { ...row, ...messageSheetOf(kind), inexact, needsPinnedInputs, enabledBy };
}

function sheetText(sheet: Sheet): string {
  const { name, summary, comment, theme, number, portable, fields, enabledBy } = sheet;
  const ours = fields.filter((field) => !field.portable).map((field) => field.name);
  const replays = `can replay it${ours.length > 0 ? `, unless it sets ${ours.join(' or ')}` : ''}`;
  const facts = [
    `Theme: ${theme}`,
    `Number: ${number}`,
    `spirv-fuzz ${portable ? replays : 'cannot replay it'}.`,
    sheet.inexact && 'It may round floats differently.',
    sheet.needsPinnedInputs && 'It holds only on pinned inputs, so it needs --pin-inputs.',
    enabledBy.length > 0 && `On the built-in corpus, these kinds enable it: ${enabledBy.join(', ')}.`,
  ];
  const fieldLines = fields.map(
    (field) =>
      `  ${field.name}: ${field.repeated ? 'repeated ' : ''}${field.type}${field.comment ? `\n      ${field.comment}` : ''}`,
  );
  const paragraphs = [[`${name}: ${summary}`, comment], facts, ['Fields:', ...fieldLines]];
  return paragraphs.map((lines) => lines.filter(Boolean).join('\n')).join('\n\n');
}

export default defineCommand({
  options: (parser) =>
    parser.positional('kind', { type: 'string', describe: 'The transformation to describe' }).options(jsonFlag),

  async run({ kind: wanted, json }) {
    const rows = Object.entries(themes).flatMap(([theme, kinds]) =>
      kinds.map(({ kind, summary }) => {
        const { number } = infoOf(kind);
        return { name: kind, number, theme, portable: number < FIRST_OWN_NUMBER, summary };
      }),
    );
    const sheet = wanted === undefined ? undefined : await sheetOf(wanted, rows);
    const width = Math.max(...rows.map(({ name }) => name.length));
    if (json) printJson(sheet ?? rows);
    else if (sheet) print(sheetText(sheet));
    else print(rows.map(({ name, summary }) => `${name.padEnd(width)}  ${summary}`).join('\n'));
    return EXIT_DONE;
  },
});
