// A finding as a vitest file that needs nothing from the finding's folder.
import { InputError } from '../../files/input-error.ts';
import { bufferOf, type FileContent, type Files } from '../../files/write.ts';
import { callsToSee } from '../../judge/confirmation.ts';
import { validatorArguments } from '../../spirv/environment.ts';
import { disassemble } from '../../spirv/text/disassemble.ts';
import { commandWords } from '../../targets/command.ts';
import { placeholdersIn } from '../../targets/placeholders.ts';
import { Secrets } from '../../targets/secrets.ts';
import { isDriver, portableNameOf, type TargetSpec } from '../../targets/spec.ts';
import { RECORD_FILE } from '../findings/record.ts';
import { flagsOf, validationFor } from './passes.ts';
import { commentText, type Exported, notesOn, type Reproducer } from './reproducer.ts';

const MOST_CALLS = 100;
const MOST_LISTED_LINES = 300;
/** For starting up and for checking a result. */
const SLACK_MS = 60_000;
const LIBRARY_IMPORT = "import { assertEquivalent, replayVariant } from 'spvmorph';";

/** The parts in which the two forms of the test differ. */
interface Form {
  readonly imports: readonly string[];
  readonly files: Files;
  readonly setting: string;
  readonly body: string;
  readonly caveats: readonly string[];
}

/** In ASCII, so that nothing in it is invisible. */
function literal(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function contentLiteral(content: FileContent): string {
  if (typeof content === 'string') return literal(JSON.stringify(JSON.parse(content)));
  const lines = bufferOf(content)
    .toString('base64')
    .replace(/.{100}/g, '$&\n    ');
  return `Buffer.from(\n    \`${lines}\`,\n    'base64',\n  )`;
}

const callsFor = ({ record }: Reproducer): number => Math.min(2 * callsToSee(record.rate) - 1, MOST_CALLS);

function seedFiles({ seed, references: [reference] }: Reproducer): Files {
  return { 'seed.spv': seed.words, ...(reference && { 'seed.inputs.json': reference.inputsJson() }) };
}

function checkOf(reproducer: Reproducer): string {
  const validation = validationFor(reproducer);
  // Where the right result leaves every output as it was, the library compares them but does not count that.
  const isCounted = (reproducer.references.at(0)?.coverage.stable ?? 0) > 0;
  const comparison = 'assertEquivalent(original, readFileSync(output))';
  if (reproducer.record.kind === 'wrong-result')
    return `
      const original = replayVariant(join(folder, 'seed.spv'), new Uint8Array(), ${literal(validation)});
      ${isCounted ? `expect(${comparison}, 'results were compared').toBe(true)` : comparison};`;
  if (reproducer.record.kind !== 'invalid-output') return '';
  return `
      run([process.env.SPIRV_VAL ?? 'spirv-val', ...${literal(validatorArguments(validation))}, output]);`;
}

/** The test runs spirv-opt or a command itself. */
function directForm(reproducer: Reproducer, target: TargetSpec | undefined): Form {
  const { record, words, timeMs } = reproducer;
  const isCommand = (target ?? record.targetSpec).type === 'cmd';
  const compiler = isCommand ? (target ? commandWords(target) : []) : [target?.location ?? 'spirv-opt'];
  const { targetEnv, ...relaxations } = validationFor(reproducer);
  const options = [...(targetEnv ? [`--target-env=${targetEnv}`] : []), ...validatorArguments(relaxations)];
  const args = isCommand ? [] : [...options, ...flagsOf(reproducer), '{in}', '-o', '{out}'];
  const compares = record.kind === 'wrong-result';
  const advice = isCommand ? 'a command such as "mycc {in} -o {out}"' : 'the path of spirv-opt';
  const fromVariable = isCommand
    ? `// No shell sees the command, and quotes only keep a word together.
const given = process.env.SPVMORPH_COMPILER?.match(/(?:"[^"]*"|'[^']*'|\\S)+/g)?.map((word) =>
  word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
);`
    : 'const given = process.env.SPVMORPH_COMPILER ? [process.env.SPVMORPH_COMPILER] : undefined;';
  return {
    imports: compares ? [LIBRARY_IMPORT] : [],
    files: { 'variant.spv': words, ...(compares && seedFiles(reproducer)) },
    setting: `// SPVMORPH_COMPILER names the compiler under test: ${advice}.
${fromVariable}
const COMMAND = [...(given ?? ${literal(compiler)}), ...${literal(args)}];`,
    body: `const run = ([program = '', ...args] = COMMAND) => {
      const limits = { timeout: ${timeMs}, maxBuffer: 2 ** 28 };
      const { error, status, signal, stdout, stderr } = spawnSync(program, args, { ...limits, killSignal: 'SIGKILL' });
      if (error) throw error;
      expect(signal ?? status, \`\${stdout}\${stderr}\`).toBe(0);
      // The sanitizer for undefined behaviour reports and carries on.
      expect(\`\${stdout}\${stderr}\`).not.toContain(': runtime error: ');
    };
    expect(COMMAND.join(' '), ${literal(`set SPVMORPH_COMPILER to ${advice}`)}).toContain('{in}');
    for (let call = 0; call < ${callsFor(reproducer)}; call++) {
      const [input, output] = [join(folder, 'variant.spv'), join(folder, \`output-\${call}.spv\`)];
      run(COMMAND.map((word) => word.replace(/\\{(in|out)\\}/g, (_, which) => (which === 'in' ? input : output))));${checkOf(reproducer)}
    }`,
    caveats:
      compiler.length > 0 ? [] : [`A finding's own command is never run, so set SPVMORPH_COMPILER to ${advice}.`],
  };
}

/** A driver, a translator or a runner takes more than one command to judge, so the test has `repro` do it. */
function reproForm(reproducer: Reproducer, target: TargetSpec | undefined): Form {
  const { record, words, configuration } = reproducer;
  const { type, timeMs, memoryBytes } = record.targetSpec;
  const { known, files, reducedConfiguration, ...kept } = record;
  const targetSpec = { name: type, type, env: {}, cwd: '.', timeMs, memoryBytes };
  const place = isDriver(type) ? "the driver's ICD file" : type === 'cmd' ? 'the command' : `the path of ${type}`;
  const bare = { ...kept, configuration, target: type, targetSpec, command: '', versions: [], donors: [] };
  return {
    imports: ["import { createRequire } from 'node:module';"],
    files: { [RECORD_FILE]: JSON.stringify(bare), 'variant.spv': words, ...seedFiles(reproducer) },
    setting: `// SPVMORPH_COMPILER names ${place}.
const place = process.env.SPVMORPH_COMPILER || ${literal(target?.location ?? '')};
const TARGET = place ? ${literal(`${type}:`)} + place : ${literal(portableNameOf(record.targetSpec))};`,
    body: `const cli = join(createRequire(import.meta.url).resolve('spvmorph/package.json'), '..', 'dist', 'spvmorph.cjs');
    const { status, stdout, stderr } = spawnSync(process.execPath, [cli, 'repro', folder, '--target', TARGET, '--any-failure']);
    expect(status, \`\${stdout}\${stderr}\`).toBe(0);`,
    caveats:
      type === 'cmd' && !target ? ["A finding's own command is never run, so set SPVMORPH_COMPILER to yours."] : [],
  };
}

/** Whether a command has no placeholders but `{in}` and `{out}`, which are all that the test can fill in itself. */
function isPlain({ location = '', args = [] }: Pick<TargetSpec, 'location' | 'args'>): boolean {
  return [...placeholdersIn([location, ...args])].every((name) => name === 'in' || name === 'out');
}

function checkTarget({ folder, record }: Reproducer, target: TargetSpec): void {
  const { type } = record.targetSpec;
  if (target.type !== type && !(target.type === 'cmd' && type === 'spirv-opt' && isPlain(target)))
    throw new InputError(`${folder}: this finding needs a ${type} target, not ${target.name}`);
  const location = target.location ?? '';
  if (new Secrets(target).mask(location) !== location)
    throw new InputError('--target seems to hold a secret; leave it out, and set SPVMORPH_COMPILER when the test runs');
}

export function exportVitest(reproducer: Reproducer, target: TargetSpec | undefined): Exported {
  const { record, words, timeMs } = reproducer;
  if (target) checkTarget(reproducer, target);
  const { type } = record.targetSpec;
  const isDirect = type === 'spirv-opt' || (type === 'cmd' && isPlain(target ?? record.targetSpec));
  const { imports, files, setting, body, caveats } = (isDirect ? directForm : reproForm)(reproducer, target);
  const comment = (lines: readonly string[]): string => lines.map((line) => `// ${line}`.trimEnd()).join('\n');
  const listing = disassemble(words).trimEnd().split('\n');
  const text = `${comment(notesOn(reproducer, caveats))}
import { spawnSync } from 'node:child_process';
import { mkdtempSync, ${imports.includes(LIBRARY_IMPORT) ? 'readFileSync, ' : ''}rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
${[...imports, "import { expect, test } from 'vitest';"].join('\n')}

${setting}

${listing.length <= MOST_LISTED_LINES ? `${comment(['variant.spv is this module.', ...listing.map(commentText)])}\n` : ''}const FILES = {
${Object.entries(files)
  .map(([name, content]) => `  '${name}': ${contentLiteral(content)},`)
  .join('\n')}
};

test(${literal(`${commentText(record.id)} is fixed`)}, { timeout: ${callsFor(reproducer) * (timeMs + SLACK_MS)} }, () => {
  const folder = mkdtempSync(join(tmpdir(), 'spvmorph-regression-'));
  try {
    for (const [name, content] of Object.entries(FILES)) writeFileSync(join(folder, name), content);
    ${body}
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
});
`;
  return { text, caveats };
}
