// Small shaders that set off rules of the benchmark's compiler.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { binary, scratchFolder } from './cli.ts';
import { compileGlsl } from './drivers.ts';
import { requireTool } from './spirv-tools.ts';

const DECLARATIONS = `layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { int given[16]; };
layout(binding = 1) buffer Out { ivec4 rows[]; };`;

/** Writes a compute shader in which `x` is negative, `i` is the invocation, and `row` is its output. */
export function writeShader(folder: string, name: string, body: string, globals = ''): void {
  const start = 'int i = int(gl_GlobalInvocationID.x); int x = -21 - (given[i] & 2); ivec4 row = ivec4(0);';
  const { words } = compileGlsl(
    `${name}.comp`,
    `${DECLARATIONS} ${globals} void main() { ${start} ${body} rows[i] = row; }`,
  );
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.spv`), words);
}

/** Runs the shell blocks of a finding's README in an empty folder, with the tools under their plain names. */
export function runReadme(finding: string): { status: number | null; output: string } {
  const readme = readFileSync(join(finding, 'README.md'), 'utf8');
  const script = [...readme.matchAll(/^```sh\n([\s\S]*?)^```$/gm)].map(([, block]) => block).join('');
  const tools = scratchFolder();
  for (const name of ['spirv-as', 'spirv-val', 'spirv-opt', 'spirv-cross', 'glslangValidator'])
    symlinkSync(requireTool(name), join(tools, name));
  symlinkSync(binary, join(tools, 'spvmorph'));
  const PATH = [tools, dirname(process.execPath), process.env.PATH].join(delimiter);
  const { status, stdout, stderr } = spawnSync('sh', ['-c', script], {
    cwd: scratchFolder(),
    env: { ...process.env, PATH },
    encoding: 'utf8',
  });
  return { status, output: stdout + stderr };
}
