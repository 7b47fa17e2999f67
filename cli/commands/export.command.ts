import { EXPORT_FORMATS, exportFinding } from '../../campaign/export/export.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { choiceFlag, jsonFlag, outputFlags, textFlag } from '../flags.ts';
import { printJson, warn } from '../messages.ts';

export default defineCommand({
  options: (parser) =>
    parser.positional('finding', { type: 'string', demandOption: true, describe: "A finding's folder" }).options({
      format: { ...choiceFlag('The kind of test', EXPORT_FORMATS), demandOption: true },
      output: { ...textFlag('The file to write, or - for standard output'), alias: 'o', demandOption: true },
      target: textFlag('For vitest, the compiler to test. For spirv-tools, a build that gives the wrong result'),
      overwrite: outputFlags.overwrite,
      ...jsonFlag,
    }),

  async run({ finding, format, output, target, overwrite, json }) {
    const caveats = await exportFinding({ finding, format, output, target, overwrite });
    for (const caveat of caveats) warn(caveat);
    if (json) printJson({ format, output, caveats });
    return EXIT_DONE;
  },
});
