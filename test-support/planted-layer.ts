import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../files/package-root.ts';
import { scratchFolder } from './cli.ts';
import { requireTool } from './spirv-tools.ts';

export const PLANTED_LAYER = 'VK_LAYER_SPVMORPH_planted';

/** Builds data/planted-layer.c, and answers the variables that load it: by name or, unasked, as an implicit layer. */
export function plantLayer(plant: 'crash' | 'hang' | 'modest', { implicit = false } = {}): Record<string, string> {
  const root = scratchFolder();
  const folder = join(root, 'vulkan', `${implicit ? 'implicit' : 'explicit'}_layer.d`);
  mkdirSync(folder, { recursive: true });
  const library = join(root, 'planted.so');
  const source = packagePath('test-support', 'data', 'planted-layer.c');
  execFileSync(requireTool('cc'), ['-shared', '-fPIC', '-Wl,-Bsymbolic', '-o', library, source]);
  const layer = {
    name: PLANTED_LAYER,
    type: 'GLOBAL',
    library_path: library,
    api_version: '1.3.0',
    implementation_version: '1',
    description: 'A planted fault',
    disable_environment: { UNPLANT: '1' },
  };
  writeFileSync(join(folder, 'planted.json'), JSON.stringify({ file_format_version: '1.0.0', layer }));
  return { PLANT: plant, XDG_DATA_HOME: root, ...(implicit ? {} : { VK_INSTANCE_LAYERS: PLANTED_LAYER }) };
}
