// Mesa's compilers for hardware, set up so that they run without it.

export interface Preset {
  /** The hardware that it compiles for. */
  readonly hardware: string;
  /** How the name of its ICD file starts. */
  readonly icd: string;
  /** A shim stands in for the kernel's driver. The other variables choose a GPU, and turn the validators on. */
  readonly env: Readonly<Record<string, string>>;
}

export const PRESETS: Readonly<Record<string, Preset>> = {
  radv: {
    hardware: 'AMD',
    icd: 'radeon_icd',
    env: { LD_PRELOAD: 'libamdgpu_noop_drm_shim.so', AMDGPU_GPU_ID: 'navi31' },
  },
  nvk: {
    hardware: 'NVIDIA',
    icd: 'nouveau_icd',
    env: { LD_PRELOAD: 'libnouveau_noop_drm_shim.so', NOUVEAU_CHIPSET: '174' },
  },
  turnip: {
    hardware: 'Qualcomm',
    icd: 'freedreno_icd',
    env: { LD_PRELOAD: 'libfreedreno_noop_drm_shim.so', FD_GPU_ID: '740' },
  },
  honeykrisp: {
    hardware: 'Apple',
    icd: 'asahi_icd',
    env: { LD_PRELOAD: 'libasahi_noop_drm_shim.so' },
  },
};

export const isPreset = (name: string | undefined): name is string => Object.hasOwn(PRESETS, name ?? '');
