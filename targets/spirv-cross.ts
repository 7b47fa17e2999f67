import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { join as joinWords } from 'shlex';
import { findTool, locateProgram, locateTool, versionOf } from '../process/tools.ts';
import { decodeInstructions } from '../spirv/binary.ts';
import { ExecutionModel, Op } from '../spirv/enums.generated.ts';
import { decodeString } from '../spirv/strings.ts';
import { minorVersionOf } from '../spirv/version.ts';
import { compile, INPUT_MODULE, OUTPUT_MODULE } from './compiler.ts';
import { toolCommand } from './shell-command.ts';
import type { Configuration, Job, Target, TargetSettings } from './target.ts';

const BACK_ENDS: readonly Configuration[] = [
  ['--vulkan-semantics', '--version', '460', '--no-es'],
  ['--hlsl', '--shader-model', '60'],
  ['--msl', '--msl-version', '20300'],
];
/** Each changes how expressions and variables are emitted, and is added to one variant in `RARITY`. */
const OPTIONS = ['--force-temporary', '--force-zero-initialized-variables'];
const RARITY = 8;

/** As glslang and spirv-cross name them. */
const STAGES = new Map<number, string>([
  [ExecutionModel.Vertex, 'vert'],
  [ExecutionModel.TessellationControl, 'tesc'],
  [ExecutionModel.TessellationEvaluation, 'tese'],
  [ExecutionModel.Geometry, 'geom'],
  [ExecutionModel.Fragment, 'frag'],
  [ExecutionModel.GLCompute, 'comp'],
  [ExecutionModel.RayGenerationKHR, 'rgen'],
  [ExecutionModel.IntersectionKHR, 'rint'],
  [ExecutionModel.AnyHitKHR, 'rahit'],
  [ExecutionModel.ClosestHitKHR, 'rchit'],
  [ExecutionModel.MissKHR, 'rmiss'],
  [ExecutionModel.CallableKHR, 'rcall'],
  [ExecutionModel.TaskEXT, 'task'],
  [ExecutionModel.MeshEXT, 'mesh'],
]);

function entryPointsOf(words: Uint32Array): { name: string; stage: string | undefined }[] {
  const found: { name: string; stage: string | undefined }[] = [];
  decodeInstructions(words, ({ opcode, operands }) => {
    if (opcode === Op.EntryPoint) found.push({ name: decodeString(operands, 2), stage: STAGES.get(operands[0]) });
  });
  return found;
}

/** Only GLSL for Vulkan can be compiled back to a module with the same interface. */
function isRecompilable(flags: Configuration): boolean {
  const has = (...names: string[]): boolean => names.some((name) => flags.includes(name));
  return has('-V', '--vulkan-semantics') && !has('--hlsl', '--msl', '--cpp', '--reflect');
}

function sourceName({ seed }: Job, flags: Configuration): string {
  if (flags.includes('--hlsl')) return 'output.hlsl';
  return flags.includes('--msl') ? 'output.metal' : `output.${entryPointsOf(seed)[0]?.stage}`;
}

export function spirvCrossTarget(settings: TargetSettings): Target {
  const { location, cwd, args } = settings;
  const program = location ? locateProgram(location, cwd) : locateTool('spirv-cross', 'This target');
  const glslang =
    findTool('glslangValidator') ?? findTool('glslang') ?? locateTool('glslangValidator', 'The spirv-cross target');

  const revision = (): string => {
    const said = versionOf(program, '--revision');
    // Debian's build does not say.
    const built = /\d/.test(said) ? undefined : statSync(program, { throwIfNoEntry: false })?.mtime;
    return built ? `${said}, built ${built.toISOString().slice(0, 10)}` : said;
  };

  const translation = ({ words, seed }: Job, flags: Configuration, input: string, output: string): string[] => {
    const [{ name, stage = '' }] = entryPointsOf(seed);
    const choice = entryPointsOf(words).length > 1 ? ['--entry', name, '--stage', stage] : [];
    return [program, input, ...flags, ...choice, '--output', output];
  };

  const recompilation = ({ seed }: Job, input: string, output: string): string[] => {
    const minor = minorVersionOf(seed);
    const environment = minor > 5 ? 'vulkan1.3' : minor > 3 ? 'vulkan1.2' : 'vulkan1.1';
    return [glslang, '-V', '--target-env', environment, input, '-o', output];
  };

  return {
    versions: async () => [`spirv-cross: ${revision()} (${program})`, `glslang: ${versionOf(glslang)} (${glslang})`],

    configurations(random) {
      const options = OPTIONS.filter(() => random.nextInt(1, RARITY) === 1);
      return args ? [args] : BACK_ENDS.map((flags) => [...flags, ...options]);
    },

    knows: async (word) => /^(\d+|-V|--es)$/.test(word) || [...BACK_ENDS.flat(), ...OPTIONS].includes(word),

    async run(job, flags, call) {
      if (!entryPointsOf(job.seed)[0]?.stage)
        return { kind: 'unable', reason: 'it has no entry point of a shader stage' };
      const command = (input: string, output: string): string[] => translation(job, flags, input, output);
      const outputName = sourceName(job, flags);
      const result = await compile({ command, input: [INPUT_MODULE, job.words], outputName }, settings, call);
      const source = result.kind === 'compiled' && isRecompilable(flags) && result.output?.bytes;
      if (!source) return result;
      const again = {
        command: (input: string, output: string) => recompilation(job, input, output),
        input: [outputName, source],
        outputName: OUTPUT_MODULE,
      } as const;
      // The call's own limit follows what spirv-cross takes, which says nothing about glslang.
      return { ...result, recompile: () => compile(again, settings, { ...call, timeMs: settings.timeMs }) };
    },

    async minimise(flags, stillFails) {
      let best = flags;
      for (const option of OPTIONS.filter((name) => flags.includes(name))) {
        const fewer = best.filter((flag) => flag !== option);
        if (await stillFails(fewer)) best = fewer;
      }
      return best;
    },

    reproduction(request) {
      const { job, configuration: flags, file, evidence, isPortable } = request;
      const source = sourceName(job, flags);
      const first = toolCommand(translation(job, flags, file, source), request, settings, 'spirv-cross');
      if (evidence === 'meaning' && !isPortable) return { command: `${first} && cat ${source}` };
      const again = recompilation(job, source, OUTPUT_MODULE).with(0, isPortable ? basename(glslang) : glslang);
      const isRecompiled = (evidence === 'validity' || evidence === 'meaning') && isRecompilable(flags);
      return { command: isRecompiled ? `${first} && ${joinWords(again)}` : first };
    },
  };
}
