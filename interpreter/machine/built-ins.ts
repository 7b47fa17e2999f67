import { BuiltIn } from '../../spirv/enums.generated.ts';
import type { Inputs } from '../inputs.ts';
import type { Environment } from './environment.ts';
import type { Lane } from './lane.ts';

type Triple = readonly [number, number, number];

/** Fragments are numbered quad by quad. */
export function pixelOf(index: number, [width]: Inputs['framebuffer']): [x: number, y: number] {
  const quad = index >> 2;
  return [2 * (quad % (width / 2)) + (index & 1), 2 * Math.floor(quad / (width / 2)) + ((index >> 1) & 1)];
}

function spread(index: number, [x, y]: Triple): Triple {
  return [index % x, Math.floor(index / x) % y, Math.floor(index / (x * y))];
}

type Source = (lane: Lane) => readonly number[];

function subgroupSource(builtIn: BuiltIn, size: number, groupSize: number): Source | undefined {
  const mask =
    (holds: (other: number, place: number) => boolean): Source =>
    ({ localIndex }) => {
      const words = [0, 0, 0, 0];
      for (let other = 0; other < size; other++)
        if (holds(other, localIndex % size)) words[other >> 5] += 2 ** (other & 31);
      return words;
    };
  const sources: Partial<Record<BuiltIn, Source>> = {
    [BuiltIn.SubgroupSize]: () => [size],
    [BuiltIn.NumSubgroups]: () => [Math.ceil(groupSize / size)],
    [BuiltIn.SubgroupId]: ({ localIndex }) => [Math.floor(localIndex / size)],
    [BuiltIn.SubgroupLocalInvocationId]: ({ localIndex }) => [localIndex % size],
    [BuiltIn.SubgroupEqMask]: mask((other, place) => other === place),
    [BuiltIn.SubgroupGeMask]: mask((other, place) => other >= place),
    [BuiltIn.SubgroupGtMask]: mask((other, place) => other > place),
    [BuiltIn.SubgroupLeMask]: mask((other, place) => other <= place),
    [BuiltIn.SubgroupLtMask]: mask((other, place) => other < place),
  };
  return sources[builtIn];
}

/** What gives an input built-in its components, if it is modelled. */
export function builtInSource(
  builtIn: BuiltIn,
  inputs: Inputs,
  workgroupSize: Triple,
  environment: Environment,
): Source | undefined {
  const { groupSize, schedule } = environment;
  const workgroupOf = ({ index }: Lane): Triple => spread(Math.floor(index / groupSize), inputs.workgroups);
  switch (builtIn) {
    case BuiltIn.NumWorkgroups:
      return () => inputs.workgroups;
    case BuiltIn.WorkgroupSize:
      return () => workgroupSize;
    case BuiltIn.WorkgroupId:
      return workgroupOf;
    case BuiltIn.LocalInvocationId:
      return ({ localIndex }) => spread(localIndex, workgroupSize);
    case BuiltIn.LocalInvocationIndex:
      return ({ localIndex }) => [localIndex];
    case BuiltIn.GlobalInvocationId:
      return (lane) =>
        spread(lane.localIndex, workgroupSize).map(
          (local, axis) => local + workgroupSize[axis] * workgroupOf(lane)[axis],
        );
    case BuiltIn.VertexIndex:
      return ({ index }) => [index];
    case BuiltIn.FragCoord:
      return ({ index }) => {
        const [x, y] = pixelOf(index, inputs.framebuffer);
        return [x + 0.5, y + 0.5, 0.5, 1];
      };
    case BuiltIn.SamplePosition:
      return () => [0.5, 0.5];
    case BuiltIn.FrontFacing:
    case BuiltIn.SampleMask:
      return () => [1];
    case BuiltIn.HelperInvocation:
    case BuiltIn.InstanceIndex:
    case BuiltIn.BaseVertex:
    case BuiltIn.BaseInstance:
    case BuiltIn.DrawIndex:
    case BuiltIn.DeviceIndex:
    case BuiltIn.ViewIndex:
    case BuiltIn.PrimitiveId:
    case BuiltIn.SampleId:
      return () => [0];
    default: {
      const source = subgroupSource(builtIn, schedule.subgroupSize, groupSize);
      if (source) environment.heedsSchedule = true;
      return source;
    }
  }
}
