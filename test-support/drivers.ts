import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, extname, join } from 'node:path';
import { readShader, type Shader } from '../corpus/shader.ts';
import { type Oracle, prepareOracle } from '../interpreter/oracle.ts';
import { listSoftwareIcds } from '../targets/vulkan/icd.ts';
import { newestFirst } from './icd-versions.ts';
import { requireTool } from './spirv-tools.ts';

export const LIMITS = { timeMs: 60_000, memoryBytes: 2 ** 32 };

/** The newest lavapipe, and then SwiftShader. Having none fails the test; it never skips it. */
export function softwareIcds(): string[] {
  const all = listSoftwareIcds().sort(newestFirst);
  const icds = ['lvp', 'vk_swiftshader'].flatMap((name) => all.find((icd) => basename(icd).startsWith(name)) ?? []);
  if (icds.length === 0) throw new Error('no software Vulkan driver is installed; `npm test` sets one up');
  return icds;
}

/** The name's extension gives the stage. The source starts after its `#version`. */
export function compileGlsl(name: string, source: string): Shader {
  const folder = mkdtempSync(join(tmpdir(), 'spvmorph-glsl-'));
  try {
    const path = join(folder, `${name}.spv`);
    const stage = extname(name).slice(1);
    const [version, targetEnv] = /^(?:mesh|task|r)/.test(stage) ? [460, 'vulkan1.2'] : [450, 'vulkan1.1'];
    const flags = ['-V', '--quiet', '--target-env', targetEnv, '--stdin', '-S', stage, '-o', path];
    execFileSync(requireTool('glslangValidator'), flags, { input: `#version ${version}\n${source}`, stdio: 'pipe' });
    return readShader(path);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function oracleFor(shader: Shader): Oracle {
  const oracle = prepareOracle(shader);
  if (oracle.kind !== 'ready') throw new Error(`${shader.name}: ${oracle.message}`);
  return oracle;
}
