import { statSync } from 'node:fs';
import { join as joinWords } from 'shlex';
import { locateProgram, locateTool, versionOf } from '../process/tools.ts';
import { minorVersionOf } from '../spirv/version.ts';
import { compile, INPUT_MODULE, OUTPUT_MODULE } from './compiler.ts';
import { entryPointOf, NO_STAGE } from './entry-point.ts';
import { Glslang } from './glslang/glslang.ts';
import { argumentsFor, type Reading } from './glslang/reading.ts';
import { toolCommand } from './shell-command.ts';
import type { Configuration, Job, Language, Target, TargetSettings } from './target.ts';

const BACK_ENDS: readonly Configuration[] = [
  ['--vulkan-semantics', '--version', '460', '--no-es'],
  ['--hlsl', '--shader-model', '60'],
  ['--msl', '--msl-version', '20300'],
];
/** It shares most of its code with desktop GLSL, so one case in `CASES_PER_ESSL` is enough. */
const ESSL: Configuration = ['--vulkan-semantics', '--version', '320', '--es'];
const CASES_PER_ESSL = 3;
/** Each changes how expressions and variables are emitted, and is added to one variant in `RARITY`. */
const OPTIONS = ['--force-temporary', '--force-zero-initialized-variables'];
const RARITY = 8;

/**
 * HLSL has no locations and no push constants, so glslang is told of them. It takes a fragment's w as Vulkan gives it,
 * which so needs no turning round. sed reads these as JavaScript does.
 */
const HLSL_ANNOTATIONS = [
  ['^( .* : (TEXCOORD|SV_Target)([0-9]+);)$', '[[vk::location(\\3)]]\\1'],
  ['^(cbuffer [A-Za-z0-9_]+)$', '[[vk::push_constant]] \\1'],
  ['^ *gl_FragCoord.w = 1.0 . gl_FragCoord.w;$', ''],
] as const;
const ANNOTATED_HLSL = 'annotated.hlsl';

function annotated(hlsl: Buffer): string {
  return HLSL_ANNOTATIONS.reduce(
    (text, [pattern, replacement]) => text.replace(new RegExp(pattern, 'gm'), replacement.replaceAll('\\', '$')),
    hlsl.toString(),
  );
}

/** Undefined for one that cannot be compiled back to a module with the same interface. */
function languageOf(flags: Configuration): Language | undefined {
  const has = (...names: string[]): boolean => names.some((name) => flags.includes(name));
  if (has('--msl', '--cpp', '--reflect')) return undefined;
  // Any other flag may move a resource, or flip an axis.
  if (has('--hlsl')) return flags.every(isOurs) && !has('-V', '--vulkan-semantics') ? 'hlsl' : undefined;
  if (!has('-V', '--vulkan-semantics')) return undefined;
  return has('--es') ? 'essl' : 'glsl';
}

function isOurs(word: string): boolean {
  return /^(\d+|-V)$/.test(word) || [...BACK_ENDS.flat(), ...ESSL, ...OPTIONS].includes(word);
}

function sourceName(job: Job, flags: Configuration): string {
  if (flags.includes('--hlsl')) return 'output.hlsl';
  return flags.includes('--msl') ? 'output.metal' : `output.${entryPointOf(job).stage}`;
}

function readingOf(job: Job, language: Language): Reading {
  const { stage } = entryPointOf(job);
  // For Vulkan 1.3, glslang would let a fragment go on after `discard`.
  return {
    stage,
    isHlsl: language === 'hlsl',
    vulkanMinor: language !== 'hlsl' && minorVersionOf(job.seed) > 3 ? 2 : 1,
  };
}

export function spirvCrossTarget(settings: TargetSettings): Target {
  const { location, cwd, args } = settings;
  const program = location ? locateProgram(location, cwd) : locateTool('spirv-cross', 'This target');
  const glslang = new Glslang('The spirv-cross target', settings);

  const revision = (): string => {
    const said = versionOf(program, '--revision');
    // Debian's build does not say.
    const built = /\d/.test(said) ? undefined : statSync(program, { throwIfNoEntry: false })?.mtime;
    return built ? `${said}, built ${built.toISOString().slice(0, 10)}` : said;
  };

  const translation = (job: Job, flags: Configuration, input: string, output: string): string[] => {
    const { name, stage, hasOthers } = entryPointOf(job);
    return [program, input, ...flags, ...(hasOthers ? ['--entry', name, '--stage', stage] : []), '--output', output];
  };

  return {
    versions: async () => [`spirv-cross: ${revision()} (${program})`, glslang.version],

    configurations(random, { isThorough = false, isExhaustive = false } = {}) {
      const options = OPTIONS.filter(() => random.nextInt(1, RARITY) === 1);
      const hasEssl = isThorough || isExhaustive || random.nextInt(1, CASES_PER_ESSL) === 1;
      return args ? [args] : [...BACK_ENDS, ...(hasEssl ? [ESSL] : [])].map((flags) => [...flags, ...options]);
    },

    knows: async (word) => isOurs(word),

    async run(job, flags, call) {
      if (!entryPointOf(job).stage) return NO_STAGE;
      const command = (input: string, output: string): string[] => translation(job, flags, input, output);
      const outputName = sourceName(job, flags);
      const result = await compile({ program, command, input: [INPUT_MODULE, job.words], outputName }, settings, call);
      const language = languageOf(flags);
      const source = result.kind === 'compiled' && result.output?.bytes;
      if (!source || !language) return result;
      const text = language === 'hlsl' ? annotated(source) : source.toString();
      const again = glslang.recompilation([outputName, text], readingOf(job, language), call);
      return { ...result, recompilation: { language, ...again } };
    },

    close: async () => glslang.close(),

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
      const language = languageOf(flags);
      if (!language || (evidence !== 'validity' && evidence !== 'meaning')) return { command: first };
      const again = (input: string): string =>
        glslang.shown(argumentsFor(readingOf(job, language), input, OUTPUT_MODULE), isPortable);
      if (language !== 'hlsl') return { command: `${first} && ${again(source)}` };
      const script = HLSL_ANNOTATIONS.map(([pattern, replacement]) => `s/${pattern}/${replacement}/`).join('; ');
      const annotation = `${joinWords(['sed', '-E', script, source])} > ${ANNOTATED_HLSL}`;
      return { command: `${first} && ${annotation} && ${again(ANNOTATED_HLSL)}` };
    },
  };
}
