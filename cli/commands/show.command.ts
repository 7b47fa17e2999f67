import { join } from 'node:path';
import { readSequence } from '../../case/sequence-files.ts';
import { isFolder } from '../../files/folders.ts';
import { InputError } from '../../files/input-error.ts';
import { messageToJson } from '../../proto/json-codec.ts';
import { explain, explainAlone, explanationText, type Span } from '../../replay/explain.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { anySeedFlag, jsonFlag, textFlag, validationFlags, validationOf } from '../flags.ts';
import { openSequence, openShader } from '../inputs.ts';
import { counted, print, printJson } from '../messages.ts';

function spanOf(range: string | undefined, count: number): Span {
  if (range === undefined) return { first: 0, last: count - 1 };
  const [, from, to = from] = /^(\d+)(?:-(\d*))?$/.exec(range) ?? [];
  const [first, last] = [Number(from), to === '' ? count - 1 : Number(to)];
  if (from === undefined || (to !== '' && first > last))
    throw new InputError(
      `--range takes the numbers of entries, as in 5, 3-7 or 3-, not "${range}"; only replay's --range is a count`,
    );
  if (Math.max(first, last) < count) return { first, last };
  throw new InputError(
    `--range ${range}: ${count > 0 ? `the entries go from 0 to ${count - 1}` : 'there is no entry'}`,
  );
}

export default defineCommand({
  options: (parser) =>
    parser
      .positional('sequence', {
        type: 'string',
        demandOption: true,
        describe: "A sequence, binary or JSON, or a finding's folder",
      })
      .positional('shader', { type: 'string', describe: 'The shader that it was made for' })
      .options({
        range: textFlag('Only these entries, by the numbers that are printed: 5, 3-7, or 3- for all from 3 on'),
        ...anySeedFlag,
        ...jsonFlag,
        ...validationFlags,
      }),

  async run(flags) {
    const finding = isFolder(flags.sequence)
      ? (await import('../../campaign/findings/record.ts')).readRecord(flags.sequence)
      : undefined;
    const path = finding ? join(flags.sequence, 'variant.transformations') : flags.sequence;
    const shaderPath = finding ? join(flags.sequence, 'seed.spv') : flags.shader;
    const shader =
      shaderPath === undefined
        ? undefined
        : openShader(shaderPath, { ...finding?.validation, ...validationOf(flags) }, { isForSequence: true });
    const opened = shader && openSequence(path, shader, flags.anySeed);
    const { entries, origin } = opened?.sequence ?? readSequence(path);
    const span = spanOf(flags.range, entries.length);
    const explanation =
      shader && opened ? explain(opened.start.seed, entries, span, shader.path) : explainAlone(entries, span);
    if (flags.json) {
      const rows = explanation.entries.map((explained) => {
        const entry = entries[explained.index];
        return { kind: entry.kind ?? 'unknown', message: entry.kind && messageToJson(entry), ...explained };
      });
      printJson({ seedSha256: origin?.seedSha256, entries: rows, diff: explanation.diff });
    } else {
      const heading = `${counted(entries.length, 'entry', 'entries')}${origin ? `, for the seed with SHA-256 ${origin.seedSha256}` : ''}`;
      const shown = span.first === span.last ? `entry ${span.first} alone` : `entries ${span.first} to ${span.last}`;
      const note =
        flags.range && `Here: ${shown}. \`replay --range ${span.last + 1}\` makes the module after entry ${span.last}.`;
      print([heading, note, explanationText(explanation)].filter(Boolean).join('\n\n'));
    }
    return EXIT_DONE;
  },
});
