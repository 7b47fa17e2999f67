import { BuiltIn, ExecutionModel } from '../../spirv/enums.generated.ts';
import { vertexSchedules } from '../machine/schedule.ts';
import type { BuiltInSource, StageKind } from '../machine/stage.ts';
import { supplier } from './supply.ts';

export const vertex: StageKind = {
  name: 'vertex',
  model: ExecutionModel.Vertex,
  nameOfRow: (row) => `vertex ${row}`,
  schedulesAfter: vertexSchedules,

  begin({ schedule, program }, inputs, outputs) {
    const sources: Partial<Record<BuiltIn, BuiltInSource>> = {
      [BuiltIn.VertexIndex]: ({ index }) => [inputs.firstVertex + index],
      [BuiltIn.InstanceIndex]: () => [inputs.firstInstance],
      [BuiltIn.BaseVertex]: () => [inputs.firstVertex],
      [BuiltIn.BaseInstance]: () => [inputs.firstInstance],
      [BuiltIn.DrawIndex]: () => [0],
    };
    outputs.extend(inputs.vertexCount);
    return {
      count: inputs.vertexCount,
      groupSize: schedule.subgroupSize,
      builtIn: (builtIn) => sources[builtIn],
      input: supplier(program, inputs, ({ index }) => index),
      finish: (lane) => outputs.write(lane.index, lane, lane.isLost),
    };
  },
};
