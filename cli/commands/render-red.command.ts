import { naming } from '../../files/input-error.ts';
import { writeAtomically } from '../../files/write.ts';
import { forceRenderRed } from '../../fuzz/force-render-red.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { outputFlags, shaderPositional, validationFlags, validationOf } from '../flags.ts';
import { openShader, refuseToOverwrite } from '../inputs.ts';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('shader', shaderPositional)
      .options({ ...outputFlags, ...validationFlags })
      .demandOption('output'),

  run(flags) {
    const shader = openShader(flags.shader, validationOf(flags));
    if (!flags.overwrite) refuseToOverwrite([shader.path], [flags.output]);
    writeAtomically(
      flags.output,
      naming(shader.path, () => forceRenderRed(shader)),
    );
    return EXIT_DONE;
  },
});
