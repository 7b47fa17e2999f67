import { expect, test } from 'vitest';
import { nextProgramBias } from './program-bias.ts';

const reports = (change) =>
  Array.from({ length: 200 }, (_, at) => ({ capabilities: ['Shader'], skipped: 0, triggers: [], ...change(at) }));

test('the instruction of a common bug is held back, and that of a rare one is not', () => {
  const window = reports((at) => ({ triggers: at % 4 === 0 ? ['OpSDiv'] : at === 1 ? ['OpSwitch'] : [] }));
  expect(nextProgramBias({}, window)).toEqual({ OpSDiv: expect.toSatisfy((bias) => bias < 0.3) });
});

test('a capability that is always skipped is nearly given up, and comes back when it no longer is', () => {
  const window = (skipped) => reports((at) => (at % 5 === 0 ? { capabilities: ['Shader', 'Int8'], skipped } : {}));
  let bias = nextProgramBias({}, window(1));
  expect(bias).toEqual({ Int8: expect.toSatisfy((chance) => chance < 0.1) });
  expect(nextProgramBias({}, window(0.25))).toEqual({});
  for (let windows = 0; windows < 40; windows++) bias = nextProgramBias(bias, window(0));
  expect(bias).toEqual({});
});
