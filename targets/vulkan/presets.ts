// Mesa's compilers for hardware, set up so that they run without it.
import { resolve } from 'node:path';
import { InputError } from '../../files/input-error.ts';
import type { TargetSettings } from '../target.ts';
import { findIcd, findLibrary } from './system-root.ts';

type Env = Readonly<Record<string, string>>;

interface Preset {
  /** Whose GPUs it compiles for. */
  readonly maker: string;
  /** How the name of its ICD file starts. */
  readonly icd: string;
  /** The library that stands in for the kernel's driver. */
  readonly shim: string;
  /** Above all, it chooses the GPU that the shim pretends to be. */
  readonly env: Env;
  /** Makes an older release pretend by itself. */
  readonly withoutShim?: Env;
}

export const PRESETS: Readonly<Record<string, Preset>> = {
  radv: {
    maker: 'AMD',
    icd: 'radeon_icd',
    shim: 'libamdgpu_noop_drm_shim.so',
    env: { AMDGPU_GPU_ID: 'navi31' },
    withoutShim: { RADV_FORCE_FAMILY: 'navi21' },
  },
  nvk: { maker: 'NVIDIA', icd: 'nouveau_icd', shim: 'libnouveau_noop_drm_shim.so', env: { NOUVEAU_CHIPSET: '174' } },
  turnip: { maker: 'Qualcomm', icd: 'freedreno_icd', shim: 'libfreedreno_noop_drm_shim.so', env: { FD_GPU_ID: '740' } },
  honeykrisp: {
    maker: 'Apple',
    icd: 'asahi_icd',
    shim: 'libasahi_noop_drm_shim.so',
    // Without it, the driver hides a feature that many vertex shaders need.
    env: { hk_enable_vertex_pipeline_stores_atomics: 'true' },
  },
};

export const isPreset = (name: string | undefined): name is string => Object.hasOwn(PRESETS, name ?? '');

const ROOT_VARIABLE = 'SPVMORPH_MESA';
const DEFAULT_ROOT = '/opt/spvmorph-mesa';

export const MESA_SET_UP = `sudo debootstrap --variant=minbase --include=mesa-vulkan-drivers,mesa-drm-shim,libvulkan1 sid ${DEFAULT_ROOT}`;

export interface LocatedPreset {
  readonly icd: string;
  readonly env: Env;
}

/** Looks in the root that SPVMORPH_MESA names, or else in the default one and then in the machine's own. */
export function locatePreset(name: string, { env, cwd }: Pick<TargetSettings, 'env' | 'cwd'>): LocatedPreset {
  const preset = PRESETS[name];
  const chosen = env[ROOT_VARIABLE] ? resolve(cwd, env[ROOT_VARIABLE]) : process.env[ROOT_VARIABLE];
  const roots = chosen ? [resolve(chosen)] : [DEFAULT_ROOT, '/'];
  for (const root of roots) {
    const icd = findIcd(root, preset.icd);
    const hasShim = findLibrary(root, (file) => file === preset.shim) !== undefined;
    const defaults = hasShim ? preset.env : preset.withoutShim;
    if (!icd || !defaults) continue;
    const choices = Object.entries(defaults).map(([variable, value]) => [variable, process.env[variable] || value]);
    const preload = hasShim && { LD_PRELOAD: preset.shim };
    // Mesa's layer for choosing among GPUs would only make every failure run twice.
    return { icd, env: { ...preload, ...Object.fromEntries(choices), NODEVICE_SELECT: '1' } };
  }
  throw new InputError(
    `vulkan-compile:${name} needs Mesa's driver and ${preset.shim}, which are not in ${roots.join(' or ')}. ` +
      `Set ${ROOT_VARIABLE} to a folder that has them, or run: ${MESA_SET_UP}`,
  );
}
