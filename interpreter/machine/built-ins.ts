// The input built-ins that every stage has.
import { BuiltIn } from '../../spirv/enums.generated.ts';
import type { Environment } from './environment.ts';
import { Trait } from './schedule.ts';
import type { BuiltInSource } from './stage.ts';

function subgroupSource(builtIn: BuiltIn, size: number, groupSize: number): BuiltInSource | undefined {
  const mask =
    (holds: (other: number, place: number) => boolean): BuiltInSource =>
    ({ localSeat }) => {
      const words = [0, 0, 0, 0];
      for (let other = 0; other < size; other++)
        if (holds(other, localSeat % size)) words[other >> 5] += 2 ** (other & 31);
      return words;
    };
  const sources: Partial<Record<BuiltIn, BuiltInSource>> = {
    [BuiltIn.SubgroupSize]: () => [size],
    [BuiltIn.NumSubgroups]: () => [Math.ceil(groupSize / size)],
    [BuiltIn.SubgroupId]: ({ localSeat }) => [Math.floor(localSeat / size)],
    [BuiltIn.SubgroupLocalInvocationId]: ({ localSeat }) => [localSeat % size],
    [BuiltIn.SubgroupEqMask]: mask((other, place) => other === place),
    [BuiltIn.SubgroupGeMask]: mask((other, place) => other >= place),
    [BuiltIn.SubgroupGtMask]: mask((other, place) => other > place),
    [BuiltIn.SubgroupLeMask]: mask((other, place) => other <= place),
    [BuiltIn.SubgroupLtMask]: mask((other, place) => other < place),
  };
  return sources[builtIn];
}

export function commonBuiltIn(builtIn: BuiltIn, environment: Environment): BuiltInSource | undefined {
  if (builtIn === BuiltIn.DeviceIndex || builtIn === BuiltIn.ViewIndex) return () => [0];
  const source = subgroupSource(builtIn, environment.schedule.subgroupSize, environment.groupSize);
  if (source) environment.traits |= Trait.Subgroups;
  return source;
}
