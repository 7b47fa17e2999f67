import { join } from 'node:path';
import { readSequence } from '../../case/sequence-files.ts';
import { isFolder } from '../../files/folders.ts';
import { messageToJson } from '../../proto/json-codec.ts';
import { describeSteps } from '../../replay/describe.ts';
import { replay } from '../../replay/replayer.ts';
import { diffModules } from '../../spirv/text/diff.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { anySeedFlag, jsonFlag, validationFlags, validationOf } from '../flags.ts';
import { openSequence, openShader } from '../inputs.ts';
import { counted, print, printJson } from '../messages.ts';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('sequence', {
        type: 'string',
        demandOption: true,
        describe: "A sequence, binary or JSON, or a finding's folder",
      })
      .positional('shader', { type: 'string', describe: 'The shader that it was made for' })
      .options({ ...anySeedFlag, ...jsonFlag, ...validationFlags }),

  async run(flags) {
    const finding = isFolder(flags.sequence)
      ? (await import('../../campaign/findings/record.ts')).readRecord(flags.sequence)
      : undefined;
    const path = finding ? join(flags.sequence, 'variant.transformations') : flags.sequence;
    const shaderPath = finding ? join(flags.sequence, 'seed.spv') : flags.shader;
    const shader =
      shaderPath === undefined ? undefined : openShader(shaderPath, { ...finding?.validation, ...validationOf(flags) });
    const opened = shader && openSequence(path, shader, flags.anySeed);
    const { entries, origin } = opened?.sequence ?? readSequence(path);
    const replayed = opened && replay(opened.start.seed, entries);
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
      print([heading, describeSteps(entries, (index) => remarks.get(index)), diff].filter(Boolean).join('\n\n'));
    }
    return EXIT_DONE;
  },
});
