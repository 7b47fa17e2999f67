// What `doctor` reports: the tools on this machine, and how to get those that are missing.

import { realpathSync } from 'node:fs';
import { findTools, versionOf } from '../process/tools.ts';
import { apt, conda, type Supply } from './supply.ts';
import { driverSupplies } from './vulkan/supplies.ts';

const SPIRV_TOOLS = [apt('spirv-tools'), conda('spirv-tools')];

const PROGRAMS: readonly (Omit<Supply, 'found'> & { readonly flag?: string; readonly alias?: string })[] = [
  { name: 'spirv-val', neededFor: 'campaigns, `repro` and --validate; the newest copy is used', install: SPIRV_TOOLS },
  { name: 'spirv-opt', neededFor: 'the spirv-opt target', install: SPIRV_TOOLS },
  { name: 'spirv-link', neededFor: 'the spirv-link target', install: SPIRV_TOOLS },
  { name: 'naga', neededFor: 'the naga target', install: ['cargo install naga-cli'] },
  { name: 'spirv-cross', flag: '--revision', neededFor: 'the spirv-cross target', install: [apt('spirv-cross')] },
  {
    name: 'glslangValidator',
    alias: 'glslang',
    neededFor: 'the spirv-cross and naga targets',
    install: [apt('glslang-tools'), conda('glslang')],
  },
  { name: 'gdb', neededFor: 'telling silent crashes apart by their backtraces', install: [apt('gdb'), conda('gdb')] },
  {
    name: 'valkey-server',
    alias: 'redis-server',
    neededFor: 'a farm of several machines, on one of them',
    install: [apt('redis-server'), conda('valkey-server')],
  },
];

export async function takeInventory(): Promise<Supply[]> {
  const programs = PROGRAMS.map(({ name, alias, flag, neededFor, install }) => {
    const paths = [name, alias ?? name].flatMap(findTools);
    const distinct = paths.filter(
      (path, at) => paths.findIndex((other) => realpathSync(other) === realpathSync(path)) === at,
    );
    return { name, neededFor, install, found: distinct.map((path) => ({ path, version: versionOf(path, flag) })) };
  });
  return [...programs, ...(await driverSupplies())];
}
