import { join as joinWords } from 'shlex';
import { locateProgram, locateTool, versionOf } from '../process/tools.ts';
import { Capability } from '../spirv/enums.generated.ts';
import { readModule } from '../spirv/read-module.ts';
import { compile, INPUT_MODULE, OUTPUT_MODULE } from './compiler.ts';
import { entryPointOf } from './entry-point.ts';
import { Glslang } from './glslang/glslang.ts';
import { outputCommand, shellCommand, toolCommand } from './shell-command.ts';
import type { Configuration, Job, Target, TargetSettings } from './target.ts';

/** A configuration's first word is its back end, which naga tells by the output's extension. The rest are flags. */
const CHECKED_TO_THE_END = ['spv', 'wgsl'];
const OTHERS = ['glsl', 'hlsl', 'metal'];
const BACK_ENDS = [...CHECKED_TO_THE_END, ...OTHERS];
const STAGES = ['comp', 'frag', 'vert'];
/** By default naga flips the y axis of positions, both on reading SPIR-V and on writing it. */
const UNFLIPPED = '--keep-coordinate-space';

function outputNameOf(job: Job, [backEnd]: Configuration): string {
  return `output.${backEnd === 'glsl' ? entryPointOf(job).stage : backEnd}`;
}

/** naga writes SPIR-V 1.0, which has no subgroups, unless it is told otherwise. Older releases cannot be told. */
function versionFor({ words }: Job): string[] {
  return readModule(words).declares(Capability.GroupNonUniform) ? ['--spirv-version', '1.3'] : [];
}

function flagsFor(job: Job, backEnd: string): string[] {
  if (backEnd === 'glsl') return ['--profile', 'es320', '--entry-point', entryPointOf(job).name];
  if (backEnd === 'metal') return ['--metal-version', '2.3'];
  return backEnd === 'spv' ? versionFor(job) : [];
}

export function nagaTarget(settings: TargetSettings): Target {
  const { location, cwd, args = [] } = settings;
  const program = location ? locateProgram(location, cwd) : locateTool('naga', 'This target');
  const glslang = new Glslang('The naga target', settings);

  const translation = (job: Job, [backEnd, ...flags]: Configuration, input: string, output: string): string[] => {
    return [program, UNFLIPPED, ...flagsFor(job, backEnd), ...flags, input, output];
  };

  return {
    versions: async () => [`naga: ${versionOf(program)} (${program})`, glslang.version],

    configurations(random, { isThorough = false, isExhaustive = false } = {}) {
      const others = isThorough || isExhaustive ? OTHERS : [OTHERS[random.nextInt(0, OTHERS.length - 1)]];
      return [...CHECKED_TO_THE_END, ...others].map((backEnd) => [backEnd, ...args]);
    },

    knows: async (word) => BACK_ENDS.includes(word),

    async run(job, configuration, call) {
      if (!STAGES.includes(entryPointOf(job).stage))
        return { kind: 'unable', reason: 'it has no compute, fragment or vertex entry point' };
      const [backEnd] = configuration;
      if (!BACK_ENDS.includes(backEnd)) return { kind: 'unable', reason: 'the configuration names no back end' };
      const outputName = outputNameOf(job, configuration);
      const command = (input: string, output: string): string[] => translation(job, configuration, input, output);
      const result = await compile({ program, command, input: [INPUT_MODULE, job.words], outputName }, settings, call);
      if (result.kind !== 'compiled' || !result.output?.bytes) return result;
      // Even on its way back to SPIR-V, a module gets the meaning of naga's IR, which is that of WGSL.
      if (backEnd === 'spv') return { ...result, isTranslated: true };
      const { bytes } = result.output;
      if (backEnd === 'wgsl') {
        const [input, unhurried] = [[outputName, bytes] as const, { ...call, timeMs: settings.timeMs }];
        const back = (from: string, to: string): string[] => [program, UNFLIPPED, ...versionFor(job), from, to];
        const run = () => compile({ command: back, input, outputName: OUTPUT_MODULE }, settings, unhurried);
        return { ...result, recompilation: { language: 'wgsl', run } };
      }
      if (backEnd !== 'glsl') return result;
      // It is for OpenGL, with other bindings, so glslang only reads it.
      const again = glslang.recompilation([outputName, bytes.toString()], { stage: entryPointOf(job).stage }, call);
      return { ...result, recompilation: { language: 'essl', ...again } };
    },

    close: async () => glslang.close(),

    reproduction(request) {
      const { job, configuration, file, evidence, isPortable } = request;
      const [backEnd] = configuration;
      const output = outputNameOf(job, configuration);
      const first = toolCommand(translation(job, configuration, file, output), request, settings, 'naga');
      if (backEnd === 'spv') return { command: first + outputCommand(request) };
      if (evidence === 'meaning' && !isPortable) return { command: `${first} && ${joinWords(['cat', output])}` };
      if (evidence !== 'validity' && evidence !== 'meaning') return { command: first };
      if (backEnd === 'glsl') return { command: `${first} && ${glslang.shown([output], isPortable)}` };
      const back = shellCommand(
        [isPortable ? 'naga' : program, UNFLIPPED, ...versionFor(job), output, OUTPUT_MODULE],
        settings,
      );
      return { command: backEnd === 'wgsl' ? `${first} && ${back}` : first };
    },
  };
}
