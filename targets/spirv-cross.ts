import { join as joinWords } from 'shlex';
import { miscompilation } from '../judge/meaning.ts';
import { saysUnsupported } from '../judge/signature.ts';
import { findTool, locateProgram, locateTool, versionOf } from '../process/tools.ts';
import { decodeInstructions, wordsOf } from '../spirv/binary.ts';
import { ExecutionModel, Op } from '../spirv/enums.generated.ts';
import { decodeString } from '../spirv/strings.ts';
import type { Validate } from '../spirv/validator/validator.ts';
import { minorVersionOf } from '../spirv/version.ts';
import { compile, shellCommand } from './compiler.ts';
import type { Attempt, Configuration, Outcome, Subject, Target, TargetSettings } from './target.ts';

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

/** An exception that names a shading language or a width tells what that language lacks. */
const LIMIT_OF_LANGUAGE =
  /threw an exception:.*\b(?:GLSL|ESSL|HLSL|MSL|Metal|SM ?\d|[Ss]hader model|packing|Cannot use \d+-bit)/;
const RECOMPILED = 'output.spv';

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

function sourceName({ seed }: Subject, flags: Configuration): string {
  if (flags.includes('--hlsl')) return 'output.hlsl';
  return flags.includes('--msl') ? 'output.metal' : `output.${entryPointsOf(seed.words)[0]?.stage}`;
}

export function spirvCrossTarget(settings: TargetSettings, validate: Validate): Target {
  const { location, cwd, args } = settings;
  const program = location ? locateProgram(location, cwd) : locateTool('spirv-cross', 'This target');
  const glslang =
    findTool('glslangValidator') ?? findTool('glslang') ?? locateTool('glslangValidator', 'The spirv-cross target');

  const translation = ({ words, seed }: Subject, flags: Configuration, input: string, output: string): string[] => {
    const [{ name, stage = '' }] = entryPointsOf(seed.words);
    const choice = entryPointsOf(words).length > 1 ? ['--entry', name, '--stage', stage] : [];
    return [program, input, ...flags, ...choice, '--output', output];
  };

  const recompilation = ({ seed }: Subject, input: string, output: string): string[] => {
    const minor = minorVersionOf(seed.words);
    const environment = minor > 5 ? 'vulkan1.3' : minor > 3 ? 'vulkan1.2' : 'vulkan1.1';
    return [glslang, '-V', '--target-env', environment, input, '-o', output];
  };

  const checkGlsl = async (subject: Subject, name: string, source: Buffer, attempt?: Attempt): Promise<Outcome> => {
    const command = (input: string, output: string): string[] => recompilation(subject, input, output);
    const job = { command, input: [name, source] as const, outputName: RECOMPILED, words: subject.words };
    const result = await compile(job, settings, attempt);
    if (result.kind === 'error') return { ...result, kind: 'invalid-output', files: () => ({ [name]: source }) };
    if (result.kind === 'skip') return result;
    if (result.kind !== 'compiled' || !result.output) return { kind: 'skip', reason: 'glslang crashed or hung' };
    const { output } = result;
    const words = wordsOf(output);
    const wrong = miscompilation(words, subject.seed, { throughSource: true });
    if (!wrong) return { kind: 'pass' };
    if (validate(words, { scalarBlockLayout: true }))
      return { kind: 'skip', reason: 'glslang wrote an invalid module' };
    return { ...wrong, files: () => ({ ...wrong.files?.(), [name]: source, [RECOMPILED]: output }) };
  };

  return {
    versions: async () => [
      `spirv-cross: ${versionOf(program, '--revision')} (${program})`,
      `glslang: ${versionOf(glslang)} (${glslang})`,
    ],

    configurations(random) {
      const options = OPTIONS.filter(() => random.nextInt(1, RARITY) === 1);
      return args ? [args] : BACK_ENDS.map((flags) => [...flags, ...options]);
    },

    async run(subject, flags, attempt) {
      const { words, seed } = subject;
      if (!entryPointsOf(seed.words)[0]?.stage)
        return { kind: 'skip', reason: 'it has no entry point of a shader stage' };
      const command = (input: string, output: string): string[] => translation(subject, flags, input, output);
      const outputName = sourceName(subject, flags);
      const result = await compile({ command, input: ['variant.spv', words], outputName, words }, settings, attempt);
      if (result.kind === 'error' && LIMIT_OF_LANGUAGE.test(result.log))
        return { kind: 'skip', reason: result.signature };
      // A build that cannot catch its own exception still only refuses.
      if (result.kind === 'crash' && /CompilerError/.test(result.signature) && saysUnsupported(result.signature))
        return { kind: 'skip', reason: result.signature };
      if (result.kind !== 'compiled') return result;
      if (attempt?.crashesOnly) return { kind: 'pass' };
      if (!result.output?.length) return { kind: 'invalid-output', signature: 'no output', log: result.log };
      return isRecompilable(flags) ? checkGlsl(subject, outputName, result.output, attempt) : { kind: 'pass' };
    },

    async minimise(flags, stillFails) {
      let best = flags;
      for (const option of OPTIONS.filter((name) => flags.includes(name))) {
        const fewer = best.filter((flag) => flag !== option);
        if (await stillFails(fewer)) best = fewer;
      }
      return best;
    },

    reproduction(subject, flags, file, kind) {
      const source = sourceName(subject, flags);
      const first = shellCommand(translation(subject, flags, file, source), settings);
      if (kind === 'wrong-result') return { command: `${first} && cat ${source}` };
      const recompiled = kind === 'invalid-output' && isRecompilable(flags);
      return { command: recompiled ? `${first} && ${joinWords(recompilation(subject, source, RECOMPILED))}` : first };
    },
  };
}
