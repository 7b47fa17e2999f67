import { locateProgram, locateTool, versionOf } from '../process/tools.ts';
import { Capability } from '../spirv/enums.generated.ts';
import { readModule } from '../spirv/read-module.ts';
import { disassemble } from '../spirv/text/disassemble.ts';
import { minorVersionOf } from '../spirv/version.ts';
import { compile, INPUT_MODULE, OUTPUT_MODULE } from './compiler.ts';
import { writeBeside } from './further-files.ts';
import { halvesOf } from './link-halves.ts';
import { hereDocument, outputCommand, toolCommand } from './shell-command.ts';
import type { Configuration, Job, Target, TargetSettings } from './target.ts';

/** A configuration names the halves to link, in order. With none, the module is linked alone. The rest are flags. */
const HALVES = ['main', 'library'] as const;
type Half = (typeof HALVES)[number];
const isHalf = (word: string): word is Half => HALVES.some((half) => half === word);

export function spirvLinkTarget(settings: TargetSettings): Target {
  const { location, cwd, args = [] } = settings;
  const program = location ? locateProgram(location, cwd) : locateTool('spirv-link', 'This target');
  const isLibrary = ({ words }: Job): boolean => readModule(words).declares(Capability.Linkage);

  const linking = (job: Job, configuration: Configuration, inputs: readonly string[], output: string): string[] => [
    program,
    ...(isLibrary(job) ? ['--create-library', '--allow-partial-linkage'] : []),
    ...configuration.filter((word) => !isHalf(word)),
    ...inputs,
    '-o',
    output,
  ];

  const piecesOf = ({ words }: Job, configuration: Configuration): [name: string, words: Uint32Array][] => {
    const wanted = configuration.filter(isHalf);
    const halves = wanted.length > 0 ? halvesOf(words) : undefined;
    return halves ? wanted.map((half) => [`${half}.spv`, halves[half]]) : [];
  };

  return {
    versions: async () => [`spirv-link: ${versionOf(program)} (${program})`],
    configurations: (random) => [args, [...(random.nextInt(0, 1) === 0 ? HALVES : HALVES.toReversed()), ...args]],
    knows: async (word) => isHalf(word),

    async run(job, configuration, call) {
      const pieces = piecesOf(job, configuration);
      if (pieces.length > 0 && isLibrary(job)) return { kind: 'unable', reason: 'a library is only linked alone' };
      const command = (input: string, output: string): string[] => {
        const paths = pieces.map(([name, words]) => writeBeside(input, name, words));
        return linking(job, configuration, paths.length > 0 ? paths : [input], output);
      };
      const input = [INPUT_MODULE, job.words] as const;
      const seen = await compile({ program, command, input, outputName: OUTPUT_MODULE }, settings, call);
      return { ...seen, standIns: pieces.map(([, words]) => words) };
    },

    async minimise(configuration, stillFails) {
      const alone = configuration.filter((word) => !isHalf(word));
      return alone.length < configuration.length && (await stillFails(alone)) ? alone : configuration;
    },

    reproduction(request) {
      const { job, configuration, file } = request;
      const pieces = piecesOf(job, configuration);
      const assembling = pieces.map(([name, words]) =>
        hereDocument(
          `spirv-as --target-env spv1.${minorVersionOf(words)} --preserve-numeric-ids -o ${name} -`,
          disassemble(words, { header: false, rawIds: true }),
        ),
      );
      const inputs = pieces.length > 0 ? pieces.map(([name]) => name) : [file];
      const call = toolCommand(linking(job, configuration, inputs, OUTPUT_MODULE), request, settings, 'spirv-link');
      return { command: [...assembling, call + outputCommand(request)].join('\n') };
    },
  };
}
