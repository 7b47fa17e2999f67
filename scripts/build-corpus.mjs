// Rebuilds corpus/shaders and corpus/extras from corpus/sources, as docs/corpus.md describes. Needs glslang and SPIRV-Tools.
// Usage: node scripts/build-corpus.mjs [OUTPUT_FOLDER]
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const sources = fileURLToPath(new URL('../corpus/sources', import.meta.url));
const output = resolve(process.argv[2] ?? join(sources, '..'));
const EXTRAS = 'extras';

/** The oldest Vulkan environment for each SPIR-V version. */
const ENVIRONMENTS = {
  '1.0': 'vulkan1.0',
  1.1: 'vulkan1.1',
  1.2: 'vulkan1.1',
  1.3: 'vulkan1.1',
  1.4: 'vulkan1.1spv1.4',
  1.5: 'vulkan1.2',
  1.6: 'vulkan1.3',
};

const FORMS = {
  plain: {},
  ssa: { passes: ['--ssa-rewrite', '--eliminate-dead-code-aggressive', '--compact-ids'] },
  opt: { passes: ['-O', '--compact-ids'] },
  lines: { flags: ['-g'] },
  debug: { flags: ['-gVS'] },
  unlegalised: {},
};

// Debug information names the source as it was given, so tools run beside it.
const run = (program, ...args) => execFileSync(program, args, { cwd: sources, stdio: ['ignore', 2, 2] });

/** Full debug information records glslang's folder and command line, which would differ from machine to machine. */
function forgetPaths(binary, version) {
  const text = execFileSync('spirv-dis', ['--raw-id', binary], { encoding: 'utf8' });
  const input = text.replace(/(OpString "[^"\n]*-gVS \S+) -o .*\n(.*OpString) ".*/, '$1"\n$2 "."');
  execFileSync('spirv-as', ['--preserve-numeric-ids', '--target-env', `spv${version}`, '-o', binary, '-'], { input });
}

function compile(file, version, form, binary) {
  const { flags = [], passes } = FORMS[form];
  const environment = ENVIRONMENTS[version];
  if (file.endsWith('.spvasm')) run('spirv-as', '--target-env', `spv${version}`, file, '-o', binary);
  else {
    const language = file.endsWith('.hlsl') ? ['-D', '-e', 'main', '-Od'] : [];
    const targets = ['--target-env', environment.slice(0, 'vulkan1.N'.length), '--target-env', `spirv${version}`];
    run('glslangValidator', '--quiet', '-V', ...language, ...targets, ...flags, file, '-o', binary);
  }
  if (form === 'debug') forgetPaths(binary, version);
  if (passes) run('spirv-opt', ...passes, binary, '-o', binary);
  run('spirv-val', '--target-env', form === 'unlegalised' ? `spv${version}` : environment, binary);
}

/** The index paths of a member's scalars, for a declaration such as `vec2 edge`, `mat2 turn` or `int start[3]`. */
function scalarPaths(type, arrayLength) {
  const size = Number(/\d$/.exec(type)?.[0]);
  const extents = [Number(arrayLength), type.startsWith('mat') && size, size].filter(Boolean);
  const extend = (paths, extent) => paths.flatMap((path) => Array.from({ length: extent }, (_, i) => [...path, i]));
  return extents.reduce(extend, [[]]);
}

/** The facts stated by the `// known:` comments of the uniform block `Known`. */
function knownFacts(text) {
  const [, set, binding, body] = /set = (\d+), binding = (\d+)\) uniform Known \{([^}]*)\}/.exec(text) ?? [];
  const members = [...(body ?? '').matchAll(/(\w+) \w+(?:\[(\d+)\])?; *\/\/ known: (.*)/g)];
  return members.flatMap(([, type, arrayLength, list], member) => {
    const values = list.split(' ').map(Number);
    const words = new Uint32Array((/^(float|vec|mat)/.test(type) ? Float32Array : Int32Array).from(values).buffer);
    return scalarPaths(type, arrayLength).map((path, i) => ({
      constantUniformFact: {
        uniformBufferElementDescriptor: { descriptorSet: +set, binding: +binding, index: [member, ...path] },
        constantWord: [words[i]],
      },
    }));
  });
}

function buildFolder(from, to) {
  mkdirSync(to, { recursive: true });
  const written = new Set();
  for (const file of readdirSync(from).filter((name) => name !== EXTRAS)) {
    const text = readFileSync(join(from, file), 'utf8');
    const builds = [...text.matchAll(/^(?:\/\/|;) build: (1\.\d)(?: (\w+))?$/gm)];
    if (builds.length === 0) throw new Error(`${file} has no "build:" comment`);
    const facts = knownFacts(text).map((fact) => `  ${JSON.stringify(fact)}`);
    for (const [, version, form = 'plain'] of builds) {
      const name = file.split('.')[0] + (form === 'plain' ? '' : `-${form}`);
      compile(relative(sources, join(from, file)), version, form, join(to, `${name}.spv`));
      written.add(`${name}.spv`);
      if (facts.length === 0) continue;
      writeFileSync(join(to, `${name}.facts`), `{"fact": [\n${facts.join(',\n')}\n]}\n`);
      written.add(`${name}.facts`);
    }
  }
  // Only the corpus's own folders are ours to tidy.
  if (!process.argv[2]) for (const file of readdirSync(to)) if (!written.has(file)) rmSync(join(to, file));
}

buildFolder(sources, join(output, 'shaders'));
buildFolder(join(sources, EXTRAS), join(output, EXTRAS));
