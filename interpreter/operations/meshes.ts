// The instructions by which a whole workgroup says how much it makes.
import { Op } from '../../spirv/enums.generated.ts';
import { undefinedBehaviour } from '../machine/halt.ts';
import { type Collective, type Lane, realAt } from '../machine/lane.ts';
import type { CollectiveTable, Compiler } from './table.ts';

function announcing(count: number): Compiler<Collective> {
  return (program, { operands }) => {
    const slots = operands.slice(0, count).map((id) => program.slot(id));
    return {
      scope: 'workgroup',
      meeting: 'the instruction',
      run(lanes) {
        const first = lanes.find(({ localIndex }) => localIndex === 0) as Lane;
        const counts = slots.map((slot) => realAt(first, slot));
        if (counts.some(({ doubt }) => Number.isNaN(doubt))) undefinedBehaviour('a count is undefined');
        first.environment.invocations?.announce?.(counts);
      },
    };
  };
}

export const MESH_COLLECTIVES: CollectiveTable = {
  [Op.SetMeshOutputsEXT]: announcing(2),
  [Op.EmitMeshTasksEXT]: announcing(3),
};
