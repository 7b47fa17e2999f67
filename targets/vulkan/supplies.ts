// The drivers in `doctor`'s report.
import type { Supply } from '../supply.ts';
import { apt, conda } from '../supply.ts';
import { findDrivers } from './driver.ts';

export async function driverSupplies(): Promise<Supply[]> {
  return [
    {
      name: 'Vulkan driver',
      neededFor: 'the vulkan target and `run --on vulkan`; name one as vulkan:PATH',
      install: [apt('mesa-vulkan-drivers libvulkan1'), conda('mesa-lavapipe libvulkan-loader')],
      found: (await findDrivers()).map(({ icd, description }) => ({ path: icd, version: description })),
    },
  ];
}
