import { inspect } from 'node:util';
import yargs from 'yargs';
import { InputError } from '../files/input-error.ts';
import { productVersion } from '../files/package-root.ts';
import { STANDARD_STREAM } from '../files/read.ts';
import { type Command, EXIT_BAD_INPUT, EXIT_BUG_FOUND, FaultFound } from './command.ts';
import { inform } from './messages.ts';
import { SPIRV_FUZZ_HELP, translateSpirvFuzzForm } from './spirv-fuzz-form.ts';

/** Usage and purpose. A command's code, in `commands/NAME.command.ts`, loads only when it is asked for. */
const COMMANDS: readonly (readonly [usage: string, purpose: string])[] = [
  ['campaign', 'Fuzz compilers and drivers, and file each bug once, shrunk'],
  ['check [shader] [sequence]', 'Judge a given shader, or an archive of them, and file its bugs as a campaign does'],
  ['fuzz <shaders..>', 'Make variants of shaders'],
  ['generate', 'Write well-defined programs, with their inputs'],
  ['replay [shader] [sequence]', 'Apply a sequence of transformations to a shader'],
  ['shrink <shader> [sequence]', 'Minimise a sequence: ... -o OUT.spv -- TEST [ARG...]'],
  ['reduce <module>', 'Minimise a module that has no sequence: ... -o OUT.spv -- TEST [ARG...]'],
  ['show <sequence> [shader]', 'Print a sequence and, given its shader, the disassembly diff'],
  ['list [kind]', 'List the transformations, or describe one'],
  ['run <shader>', 'Execute a shader and print its outputs'],
  ['render-red <shader>', 'Make a fragment shader write red and skip its body'],
  ['repro <findings..>', 'Run findings again: exit 1 if a bug is still there'],
  ['known <findings..>', 'Add findings to a file of known bugs'],
  ['export <finding>', 'Turn a finding into a regression test'],
  ['report <folders..>', 'Write the report of a campaign, or merge several'],
  ['worker', 'Take work from a distributed campaign'],
  ['doctor', 'Say which compilers and drivers are installed, and how to get the rest'],
];

const nameOf = (usage: string): string => usage.split(' ')[0];

const commandNamed = (word: string): (typeof COMMANDS)[number] | undefined =>
  COMMANDS.find(([usage]) => nameOf(usage) === word);

/** yargs loses a lone `-`, so this stands in for it while the words are parsed. */
const DASH = '\0-';

function withDashes(value: unknown): unknown {
  return Array.isArray(value) ? value.map(withDashes) : value === DASH ? STANDARD_STREAM : value;
}

async function parseAndRun(words: readonly string[], command: Command | undefined): Promise<number> {
  const wanted = commandNamed(words[0]);
  const parser = yargs(words.slice(wanted ? 1 : 0).map((word) => (word === STANDARD_STREAM ? DASH : word)))
    .scriptName(wanted ? `spvmorph ${words[0]}` : 'spvmorph')
    .locale('en')
    .version(productVersion())
    .alias('h', 'help')
    .parserConfiguration({
      'populate--': true,
      'parse-positional-numbers': false,
      'greedy-arrays': false,
      'dot-notation': false,
    })
    .wrap(Math.min(process.stdout.columns || 100, 120))
    .epilogue(wanted ? '' : SPIRV_FUZZ_HELP)
    .strict()
    .fail((message, error) => {
      throw message ? new InputError(`${message}; see \`spvmorph ${wanted ? `${words[0]} ` : ''}--help\``) : error;
    });
  // As the default command, its help is laid out only when someone asks for it.
  if (wanted) parser.command(wanted[0].replace(words[0], '$$0'), wanted[1], (inner) => command?.options(inner));
  else for (const [usage, purpose] of COMMANDS) parser.demandCommand(1, 'name a command').command(usage, purpose);
  const parsed = parser.parseSync();
  for (const [name, value] of Object.entries(parsed)) parsed[name] = withDashes(value);
  if (parsed.json && [parsed.output, parsed.png].includes(STANDARD_STREAM))
    throw new InputError('--json and an output named - both need standard output');
  return command ? command.run(parsed, ((parsed['--'] ?? []) as unknown[]).map(String)) : EXIT_BAD_INPUT;
}

/** Answers the exit status. */
export async function runCommandLine(given: readonly string[]): Promise<number> {
  // The hook that removes drafts would end the process on this signal. Ignored, it is a failed write.
  process.on('SIGXFSZ', () => {});
  // A reader that has seen enough, as `head` has, is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  let command: Command | undefined;
  try {
    const words = commandNamed(given[0]) ? given : translateSpirvFuzzForm(given);
    const wanted = commandNamed(words[0]);
    command = wanted && (await import(`./commands/${nameOf(wanted[0])}.command.ts`)).default;
    return await parseAndRun(words, command);
  } catch (error) {
    inform(error instanceof InputError || error instanceof FaultFound ? `spvmorph: ${error.message}` : inspect(error));
    return error instanceof FaultFound ? EXIT_BUG_FOUND : (command?.badInputStatus ?? EXIT_BAD_INPUT);
  }
}
