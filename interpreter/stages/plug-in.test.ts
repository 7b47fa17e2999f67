import { expect, test } from 'vitest';
import { BuiltIn, ExecutionModel, Op } from '../../spirv/enums.generated.ts';
import { readModule } from '../../spirv/read-module.ts';
import { compileGlsl } from '../../test-support/drivers.ts';
import { ready, stableNumbers } from '../../test-support/running.ts';
import { CompiledShader } from '../execute.ts';
import { Place } from '../machine/environment.ts';
import { oracleOn } from '../oracle.ts';

// Two stages of the kinds that the machine must be able to carry. They borrow the vertex stage's inputs.
const base = {
  name: 'vertex',
  nameOfRow: (row) => `row ${row}`,
  schedulesAfter: () => ({ always: [], onDevices: [] }),
};
const emitting = {
  ...base,
  model: ExecutionModel.Geometry,
  operations: {
    [Op.EmitVertex]: () => (lane) => lane.environment.outputs.write(lane.environment.outputs.rows, lane, false),
  },
  begin: (_environment, _inputs, outputs) => ({
    count: 1,
    groupSize: 1,
    builtIn: () => undefined,
    finish({ isLost }) {
      outputs.areRowsOpen ||= isLost;
    },
  }),
};
const sharing = {
  ...base,
  model: ExecutionModel.TessellationControl,
  sharesOutputs: true,
  begin: ({ regions }, _inputs, outputs) => ({
    count: 2,
    groupSize: 2,
    builtIn: (builtIn) => (builtIn === BuiltIn.InvocationId ? ({ localIndex }) => [localIndex] : undefined),
    finishGroup: (group) => outputs.write(group, regions[Place.Outputs], false),
  }),
};

const compiled = (name, source) => new CompiledShader(readModule(compileGlsl(name, source).words), [emitting, sharing]);

test('a stage may make any number of rows', () => {
  const emitter = (goesOn) =>
    compiled(
      'rows.geom',
      `layout(points) in; layout(points, max_vertices = 9) out; layout(location = 0) out int n;
      void main() { float tenth = 0.1; for (int i = 0; ${goesOn}; i++) { n = 5 + i; EmitVertex(); } }`,
    );
  const oracle = ready(oracleOn(emitter('i < 3'), { version: 1 }));
  expect(stableNumbers(oracle, 'location 0')).toEqual([5, 6, 7]);
  expect(oracle.compare(emitter('i < 4'), 'compiled').message).toBe('location 0, the number of rows is 4, not 3');
  const doubtful = ready(oracleOn(emitter('float(i) * tenth < 0.3'), { version: 1 }));
  expect(doubtful.compare(emitter('i < 4'), 'compiled')).toEqual({ kind: 'same' });
});

test('the invocations of a stage may share their outputs', () => {
  const exchange = (barrier) =>
    compiled(
      'shared.tesc',
      `layout(vertices = 2) out; layout(location = 0) out int own[]; layout(location = 2) patch out int sum;
      void main() { own[gl_InvocationID] = 5 + gl_InvocationID; ${barrier} if (gl_InvocationID == 0) sum = own[0] + own[1]; }`,
    );
  // glslang leaves the semantics to the stage, whose barriers always order its outputs.
  expect(stableNumbers(ready(oracleOn(exchange('barrier();'), { version: 1 })), 'location 2')).toEqual([11]);
  expect(oracleOn(exchange(''), { version: 1 }).message).toMatch(/^a data race/);
});
