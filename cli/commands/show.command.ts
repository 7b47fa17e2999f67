import { readSequence } from '../../case/sequence-files.ts';
import { messageToJson } from '../../proto/json-codec.ts';
import { describeSteps } from '../../replay/describe.ts';
import { replay } from '../../replay/replayer.ts';
import { diffModules } from '../../spirv/text/diff.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { anySeedFlag, jsonFlag, sequencePositional, validationFlags, validationOf } from '../flags.ts';
import { openSequence, openShader } from '../inputs.ts';
import { counted, printJson } from '../messages.ts';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('sequence', sequencePositional)
      .positional('shader', { type: 'string', describe: 'The shader that it was made for' })
      .options({ ...anySeedFlag, ...jsonFlag, ...validationFlags }),

  run(flags) {
    const shader = flags.shader === undefined ? undefined : openShader(flags.shader, validationOf(flags));
    const { entries, origin } = shader
      ? openSequence(flags.sequence, shader, flags.anySeed)
      : readSequence(flags.sequence);
    const replayed = shader && replay(shader, entries);
    const diff =
      shader &&
      replayed &&
      diffModules(shader.words, replayed.words, { beforeName: shader.path, afterName: 'variant' });
    const remarks = new Map([
      ...(replayed?.skipped.map(({ index, reason }) => [index, `skipped: ${reason}`] as const) ?? []),
      ...(replayed?.hazards.map(({ index, reason }) => [index, `hazard: ${reason}`] as const) ?? []),
    ]);
    if (flags.json) {
      const rows = entries.map((entry, index) => ({
        kind: entry.kind ?? 'unknown',
        message: entry.kind && messageToJson(entry),
        remark: remarks.get(index),
      }));
      printJson({ seedSha256: origin?.seedSha256, entries: rows, diff });
    } else {
      const heading = `${counted(entries.length, 'entry', 'entries')}${origin ? `, for the seed with SHA-256 ${origin.seedSha256}` : ''}`;
      console.log([heading, describeSteps(entries, (index) => remarks.get(index)), diff].filter(Boolean).join('\n\n'));
    }
    return EXIT_DONE;
  },
});
