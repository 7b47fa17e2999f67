import { BuiltIn, ExecutionModel } from '../../spirv/enums.generated.ts';
import { type Inputs, invocationCount } from '../inputs.ts';
import type { Lane } from '../machine/lane.ts';
import { commonSchedules } from '../machine/schedule.ts';
import type { BuiltInSource, Invocations, StageKind } from '../machine/stage.ts';

type Triple = readonly [number, number, number];

function spread(index: number, [x, y]: Triple): Triple {
  return [index % x, Math.floor(index / x) % y, Math.floor(index / (x * y))];
}

/** The invocations of any stage that runs in workgroups. */
export function dispatch(workgroupSize: Triple, inputs: Inputs): Invocations {
  const groupSize = workgroupSize[0] * workgroupSize[1] * workgroupSize[2];
  const workgroupOf = ({ index }: Lane): Triple => spread(Math.floor(index / groupSize), inputs.workgroups);
  const sources: Partial<Record<BuiltIn, BuiltInSource>> = {
    [BuiltIn.NumWorkgroups]: () => inputs.workgroups,
    [BuiltIn.WorkgroupSize]: () => workgroupSize,
    [BuiltIn.WorkgroupId]: workgroupOf,
    [BuiltIn.LocalInvocationId]: ({ localIndex }) => spread(localIndex, workgroupSize),
    [BuiltIn.LocalInvocationIndex]: ({ localIndex }) => [localIndex],
    [BuiltIn.GlobalInvocationId]: (lane) =>
      spread(lane.localIndex, workgroupSize).map(
        (local, axis) => local + workgroupSize[axis] * workgroupOf(lane)[axis],
      ),
    [BuiltIn.DrawIndex]: () => [0],
  };
  return { count: invocationCount(inputs, workgroupSize), groupSize, builtIn: (builtIn) => sources[builtIn] };
}

export const compute: StageKind = {
  name: 'compute',
  model: ExecutionModel.GLCompute,
  schedulesAfter: (traits) => commonSchedules(traits, 128),
  nameOfRow: (row) => `row ${row}`,
  begin: ({ program }, inputs) => dispatch(program.workgroupSize, inputs),
};
