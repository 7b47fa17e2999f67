// Installs the native tools that are missing: from conda-forge into .tools/ where that can be, otherwise, as root, with apt.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../files/package-root.ts';
import { findTool } from '../process/tools.ts';
import { newestValidatorProgram, releaseOf } from '../spirv/validator/validator.ts';
import { driverSetting, listSoftwareIcds } from '../targets/vulkan/icd.ts';
import { isLoadable } from '../targets/vulkan/native/api.ts';
import { PRESETS } from '../targets/vulkan/presets.ts';
import { findIcd } from '../targets/vulkan/system-root.ts';
import { isCurrentLavapipe } from '../test-support/icd-versions.ts';

interface Tool {
  readonly name: string;
  readonly isPresent: () => boolean;
  /** Its package in conda-forge, in Debian and among Go's modules, where it has one. */
  readonly conda?: string;
  readonly apt?: string;
  readonly go?: string;
}

const has = (program: string): boolean => findTool(program) !== undefined;

export const CAMPAIGN_TOOLS: readonly Tool[] = [
  {
    name: 'SPIRV-Tools',
    isPresent: () => ['spirv-opt', 'spirv-val', 'spirv-as', 'spirv-dis'].every(has),
    conda: 'spirv-tools',
    apt: 'spirv-tools',
  },
];

export const TEST_TOOLS: readonly Tool[] = [
  ...CAMPAIGN_TOOLS,
  { name: 'glslang', isPresent: () => has('glslangValidator'), conda: 'glslang', apt: 'glslang-tools' },
  { name: 'SPIRV-Cross', isPresent: () => has('spirv-cross'), apt: 'spirv-cross' },
  {
    name: 'lavapipe',
    isPresent: () => listSoftwareIcds().some((icd) => icd.includes('lvp_icd')),
    conda: 'mesa-lavapipe',
    apt: 'mesa-vulkan-drivers',
  },
  {
    name: 'the Vulkan loader',
    isPresent: () => driverSetting(undefined).loaders.some(isLoadable),
    conda: 'libvulkan-loader',
    apt: 'libvulkan1',
  },
  {
    name: 'RADV',
    isPresent: () => findIcd('/', PRESETS.radv.icd) !== undefined,
    apt: 'mesa-vulkan-drivers',
  },
  { name: "Vulkan's header", isPresent: () => existsSync('/usr/include/vulkan/vulkan.h'), apt: 'libvulkan-dev' },
  {
    name: 'Valkey or Redis',
    isPresent: () => ['valkey-server', 'redis-server'].some(has),
    conda: 'valkey-server',
    apt: 'redis-server',
  },
  { name: 'Chromium', isPresent: () => has('chromium'), apt: 'chromium' },
  { name: 'gdb', isPresent: () => has('gdb'), conda: 'gdb', apt: 'gdb' },
  { name: 'protoc', isPresent: () => has('protoc'), conda: 'libprotobuf', apt: 'protobuf-compiler' },
  { name: 'a C compiler', isPresent: () => has('cc'), apt: 'build-essential' },
  { name: 'AFL++', isPresent: () => has('afl-clang-fast'), apt: 'afl++' },
  { name: 'git', isPresent: () => has('git'), conda: 'git', apt: 'git' },
  // Debian has no package of it. Newer releases need a newer Go than Debian 12's.
  {
    name: 'actionlint',
    isPresent: () => has('actionlint'),
    conda: 'actionlint',
    go: 'github.com/rhysd/actionlint/cmd/actionlint@v1.6.26',
  },
];

const PREFIX = packagePath('.tools');

function run([program, ...args]: readonly string[], env: Record<string, string> = {}): boolean {
  console.error(`+ ${program} ${args.join(' ')}`);
  return spawnSync(program, args, { stdio: ['ignore', 2, 2], env: { ...process.env, ...env } }).status === 0;
}

function withConda(packages: readonly string[]): void {
  const conda = ['micromamba', 'mamba', 'conda'].map(findTool).find(Boolean);
  if (!conda || packages.length === 0) return;
  const verb = existsSync(join(PREFIX, 'conda-meta')) ? 'install' : 'create';
  run([conda, verb, '--yes', '--quiet', '--prefix', PREFIX, '--override-channels', '-c', 'conda-forge', ...packages]);
}

function withApt(packages: readonly string[]): void {
  // Anyone but root is told the command, and decides whether to run it.
  if (process.getuid?.() !== 0 || !has('apt-get') || packages.length === 0) return;
  const apt = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=300'];
  // One broken source fails the update, though the others may do.
  run([...apt, 'update']);
  run([...apt, 'install', '--no-install-recommends', ...packages]);
}

/** Older validators reject some legal unreachable blocks, and Debian's has no library, so the laws take twice as long. */
const OLDEST_WELCOME_VALIDATOR = 2025_00;

/** Adds conda-forge's SPIRV-Tools beside an old one on PATH, where that can be done. Only its validator gets used. */
export function freshenValidator(): void {
  const program = newestValidatorProgram();
  if (program && releaseOf(program) >= OLDEST_WELCOME_VALIDATOR) return;
  console.error('The spirv-val on PATH is old; trying for a current one.');
  withConda(['spirv-tools']);
}

/** Adds conda-forge's lavapipe beside an old one of the system, where that can be done. */
export function freshenLavapipe(): void {
  if (listSoftwareIcds().some(isCurrentLavapipe)) return;
  console.error('This lavapipe is old; trying for a current one.');
  withConda(['mesa-lavapipe']);
}

/** Answers whether all are there in the end. If not, it has printed the command to run. */
export function installTools(tools: readonly Tool[]): boolean {
  const missing = (): Tool[] => tools.filter((tool) => !tool.isPresent());
  const packages = (source: 'conda' | 'apt' | 'go'): string[] => missing().flatMap((tool) => tool[source] ?? []);
  const aptPackages = (): string[] => [
    ...new Set(packages('apt')),
    ...(packages('go').length && !has('go') ? ['golang-go'] : []),
  ];
  const names = (list: readonly Tool[]): string => list.map(({ name }) => name).join(', ');

  const wanted = missing();
  if (wanted.length === 0) return true;
  console.error(`Not found, so installing: ${names(wanted)}.`);
  withConda(packages('conda'));
  withApt(aptPackages());
  if (has('go')) for (const module of packages('go')) run(['go', 'install', module], { GOBIN: join(PREFIX, 'bin') });
  if (missing().length === 0) {
    console.error(`Installed ${names(wanted)}.`);
    return true;
  }

  const steps = [
    ...(aptPackages().length > 0 ? [`sudo apt-get install ${aptPackages().join(' ')}`] : []),
    ...packages('go').map((module) => `GOBIN="$PWD/.tools/bin" go install ${module}`),
  ];
  const command =
    process.platform === 'darwin' && tools === CAMPAIGN_TOOLS ? 'brew install spirv-tools' : steps.join(' && ');
  console.error(
    `Could not install ${names(missing())}. Run this, or its like for your system, and try again:\n  ${command}`,
  );
  return false;
}
