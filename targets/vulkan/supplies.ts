// The drivers in `doctor`'s report.
import { unlessBadInput } from '../../files/input-error.ts';
import { apt, conda, type Supply } from '../supply.ts';
import { Driver, findDrivers, probe } from './driver.ts';
import { locatePreset, MESA_SET_UP, PRESETS } from './presets.ts';

async function presetSupply(name: string): Promise<Supply> {
  const { maker, withoutShim } = PRESETS[name];
  const located = unlessBadInput(() => locatePreset(name, { env: {}, cwd: process.cwd() }));
  const version = located && (await probe(new Driver(located.icd, located.env)));
  return {
    name,
    neededFor: `the target vulkan-compile:${name}, Mesa's compiler for ${maker} GPUs`,
    install: [MESA_SET_UP, ...(withoutShim ? [apt('mesa-vulkan-drivers libvulkan1')] : [])],
    found: located && version ? [{ path: located.icd, version }] : [],
  };
}

export async function driverSupplies(): Promise<Supply[]> {
  const [drivers, ...presets] = await Promise.all([findDrivers(), ...Object.keys(PRESETS).map(presetSupply)]);
  const plain: Supply = {
    name: 'Vulkan driver',
    neededFor: 'the vulkan and vulkan-compile targets and `run --on vulkan`; name one as vulkan:PATH',
    install: [apt('mesa-vulkan-drivers libvulkan1'), conda('mesa-lavapipe libvulkan-loader')],
    found: drivers.map(({ icd, description }) => ({ path: icd, version: description })),
  };
  return [plain, ...presets];
}
