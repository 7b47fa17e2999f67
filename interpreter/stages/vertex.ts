import { BuiltIn, ExecutionModel } from '../../spirv/enums.generated.ts';
import { cellOfNumber, flushingDoubt, SCALARS } from '../machine/scalars.ts';
import { commonSchedules, repeatingSchedules } from '../machine/schedule.ts';
import type { BuiltInSource, StageKind } from '../machine/stage.ts';
import { suppliedBy } from './supply.ts';

const zero: BuiltInSource = () => [0];

const SOURCES: Partial<Record<BuiltIn, BuiltInSource>> = {
  [BuiltIn.VertexIndex]: ({ index }) => [index],
  [BuiltIn.InstanceIndex]: zero,
  [BuiltIn.BaseVertex]: zero,
  [BuiltIn.BaseInstance]: zero,
  [BuiltIn.DrawIndex]: zero,
};

export const vertex: StageKind = {
  name: 'vertex',
  model: ExecutionModel.Vertex,
  nameOfRow: (row) => `vertex ${row}`,

  schedulesAfter(traits) {
    const { always, onDevices } = commonSchedules(traits, 1);
    return { always: [...always, ...repeatingSchedules(traits)], onDevices };
  },

  begin({ schedule, program }, { vertexCount, attributes }, outputs) {
    outputs.extend(vertexCount);
    return {
      count: vertexCount,
      groupSize: schedule.subgroupSize,
      builtIn: (builtIn) => SOURCES[builtIn],
      input(slot, at) {
        const [input, index] = suppliedBy(attributes, ({ values }) => values[0].length, slot, at) ?? [];
        if (!input || index === undefined) return undefined;
        const scalar = SCALARS[slot.type];
        return (lane) => {
          const value = cellOfNumber(input.values[lane.index][index], scalar, program.wide);
          lane.values[slot.cell + at] = value;
          lane.doubts[slot.cell + at] = scalar.isFloat ? flushingDoubt(value, scalar.width) : 0;
        };
      },
      finish: (lane) => outputs.write(lane.index, lane, lane.isLost),
    };
  },
};
