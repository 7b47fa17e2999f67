import { ModuleOutput } from '../../case/module-output.ts';
import { naming } from '../../files/input-error.ts';
import { forceRenderRed } from '../../fuzz/force-render-red.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { outputFlags, shaderPositional, validationFlags, validationOf } from '../flags.ts';
import { openShader } from '../inputs.ts';

export default defineCommand({
  options: (parser) =>
    parser
      .positional('shader', shaderPositional)
      .options({ ...outputFlags, ...validationFlags })
      .demandOption('output'),

  run(flags) {
    const shader = openShader(flags.shader, validationOf(flags));
    new ModuleOutput(flags.output, flags).write({ words: naming(shader.path, () => forceRenderRed(shader)) });
    return EXIT_DONE;
  },
});
