// spirv-fuzz's command line, which has no command word, said in ours.
import { InputError } from '../files/input-error.ts';

export const SPIRV_FUZZ_HELP = `spirv-fuzz's own form works too, with all its flags and ours:
  spvmorph IN.spv -o OUT.spv --donors=FILE [--seed=N] [--enable-all-passes]
      [--fuzzer-pass-validation] [--repeated-pass-strategy=looped|random|simple]
      [--fuzzing-target=spir-v|wgsl]
  spvmorph IN.spv -o OUT.spv --replay=FILE [--replay-range=N] [--replay-validation]
  spvmorph IN.spv -o OUT.spv --shrink=FILE [--shrinker-step-limit=N]
      [--shrinker-temp-file-prefix=PREFIX] -- TEST [ARG...]
  spvmorph IN.spv -o OUT.spv --force-render-red

\`spvmorph COMMAND --help\` describes a command.
Exit status: 0 done, 1 a bug or disagreement was found, 2 bad usage or input.`;

type Mode = 'fuzz' | 'replay' | 'shrink' | 'render-red';

/** Each of its flags, and ours for it in the modes that heed it. As in spirv-fuzz, the other modes ignore it. */
const RENAMED: Readonly<Record<string, Partial<Record<Mode, string>>>> = {
  '--enable-all-passes': { fuzz: '--all-kinds' },
  '--fuzzer-pass-validation': { fuzz: '--validate' },
  '--fuzzing-target': { fuzz: '--fuzzing-target' },
  '--repeated-pass-strategy': { fuzz: '--strategy' },
  '--replay-range': { replay: '--range' },
  '--replay-validation': { replay: '--validate', shrink: '--validate' },
  '--seed': { fuzz: '--seed' },
  '--donors': { fuzz: '--donors' },
  '--shrinker-step-limit': { shrink: '--step-limit' },
  '--shrinker-temp-file-prefix': { shrink: '--temp-prefix' },
};

const TAKES_VALUE =
  /^(-[oj]|--(output|donors|replay|shrink|seed|replay-range|fuzzing-target|repeated-pass-strategy|shrinker-step-limit|shrinker-temp-file-prefix|target-env|jobs|timeout|retries|step-limit|temp-prefix|target|config|range|length|only|except|strategy))$/;

function split(words: readonly string[]): { flags: Map<string, string | undefined>; positionals: string[] } {
  const flags = new Map<string, string | undefined>();
  const positionals: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    if (word === '--') return { flags, positionals: [...positionals, ...words.slice(at + 1)] };
    const [, name, value] = /^(-[^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (name === undefined) positionals.push(word);
    else
      flags.set(name === '-o' ? '--output' : name, value ?? (TAKES_VALUE.test(name) ? (words[++at] ?? '') : undefined));
  }
  return { flags, positionals };
}

function modeOf(flags: ReadonlyMap<string, string | undefined>): Mode {
  const asked = ['--replay', '--shrink', '--force-render-red'].filter((name) => flags.has(name));
  if (asked.length > 1) throw new InputError(`${asked.join(' and ')} cannot be used together`);
  const mode = flags.has('--replay')
    ? 'replay'
    : flags.has('--shrink')
      ? 'shrink'
      : asked.length > 0
        ? 'render-red'
        : 'fuzz';
  const replays = mode === 'replay' || mode === 'shrink';
  if (replays && flags.get('--donors')) throw new InputError(`--donors cannot be used with --${mode}`);
  if (!replays && flags.has('--replay-validation'))
    throw new InputError('--replay-validation needs --replay or --shrink');
  return mode;
}

/** Words with no output file are left alone: they ask for help, or are a mistake that yargs will name. */
export function translateSpirvFuzzForm(words: readonly string[]): readonly string[] {
  const { flags, positionals } = split(words);
  if (flags.has('--help') || flags.has('-h')) return ['--help'];
  if (flags.has('--version')) return ['--version'];
  const [input, ...test] = positionals;
  if (!flags.has('--output')) {
    if (/\.spv(asm)?$/i.test(input ?? '')) throw new InputError('-o OUT.spv is required');
    return words;
  }
  if (input === undefined) throw new InputError('name the input shader');
  const mode = modeOf(flags);
  if (mode !== 'shrink' && test.length > 0)
    throw new InputError(`unexpected "${test[0]}": only --shrink takes a test command`);

  const sequence = flags.get(`--${mode}`);
  const files = (sequence === undefined ? [input] : [input, sequence]).map((path) => path.replace(/^-(?=.)/, './-'));
  const translated = [...flags].flatMap(([name, value]) => {
    if (name === `--${mode}` || name === '--force-render-red') return [];
    // Its range of 0 stands for the whole sequence.
    if (name === '--replay-range' && Number(value) === 0) return [];
    const ours = Object.hasOwn(RENAMED, name) ? RENAMED[name][mode] : name;
    // Its seeds are read as 32 bits, so scripts get away with negative ones.
    const spelt = name === '--seed' && /^-\d+$/.test(value ?? '') ? String(Number(value) >>> 0) : value;
    return ours === undefined ? [] : [spelt === undefined ? ours : `${ours}=${spelt}`];
  });
  // Scripts written for spirv-fuzz may well write over their shader on purpose.
  return [mode, ...files, ...translated, '--in-place', ...(mode === 'shrink' ? ['--', ...test] : [])];
}
