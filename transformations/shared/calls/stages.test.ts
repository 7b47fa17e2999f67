import { expect, test } from 'vitest';
import { contextOf, fixture } from '../../../test-support/fixture.ts';
import { mayKillAnywhere } from './stages.ts';

test.each([
  [{ stage: 'Fragment' }, true],
  [{ stage: 'Vertex' }, false],
  [
    { module: 'OpCapability Addresses OpCapability Linkage OpCapability Kernel OpMemoryModel Physical64 OpenCL' },
    false,
  ],
])('whether %j may kill anywhere: %s', (parts, answer) =>
  expect(mayKillAnywhere(contextOf(fixture(parts)).module)).toBe(answer),
);
