import { expect, onTestFinished, test, vi } from 'vitest';
import { compileGlsl } from '../../test-support/drivers.ts';
import { prepare, ready } from '../../test-support/running.ts';
import { overridesFromJson } from '../inputs-json.ts';
import { furtherInputs } from './more-inputs.ts';
import { Surveyor } from './reach.ts';

const { words } = compileGlsl(
  'modes.comp',
  `layout(constant_id = 0) const int STEP = 1;
  layout(binding = 0) buffer Data { int mode; int made; int far; };
  void main() { if (gl_WorkGroupID.x == 0) made = mode * STEP; if (mode == 1000 || gl_WorkGroupID.x == 3) far = 1; }`,
);
const EVERYTHING = {
  workgroups: [1, 1, 1],
  specConstants: [{ id: 0, value: 2 }],
  buffers: [{ binding: 0, data: [{ i32: [3, 0, 0] }] }],
};

function search(fixed: object): { sets: number; hasSearched: boolean } {
  const survey = vi.spyOn(Surveyor.prototype, 'survey');
  onTestFinished(() => survey.mockRestore());
  const overrides = overridesFromJson(JSON.stringify({ version: 1, ...fixed }));
  const sets = furtherInputs(ready(prepare(words, fixed)), { overrides, facts: [], wishes: [] }).length;
  return { sets, hasSearched: survey.mock.calls.length > 0 };
}

test('no candidate is run where the inputs file fixes everything', () => {
  expect(search(EVERYTHING)).toEqual({ sets: 0, hasSearched: false });
});

test.each(Object.keys(EVERYTHING))('further sets are found where it leaves only the %s open', (field) => {
  expect(search({ ...EVERYTHING, [field]: undefined }).sets).toBeGreaterThan(0);
});
