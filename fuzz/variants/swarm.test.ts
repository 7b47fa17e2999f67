import { expect, test } from 'vitest';
import { Chooser } from '../../transformations/engine/generation/chooser.ts';
import { randomFor } from '../random.ts';
import { drawSwarm } from './swarm.ts';

function shareWithGroups(selection, bias) {
  const swarms = Array.from({ length: 2000 }, (_, at) =>
    drawSwarm(new Chooser(randomFor(1, at)), selection, true, bias),
  );
  return swarms.filter((swarm) => swarm.find('group_decoration')).length / swarms.length;
}

test('few variants may have decoration groups, whatever guidance says, unless they are asked for', () => {
  for (const bias of [undefined, { group_decoration: 4 }]) {
    expect(shareWithGroups({}, bias)).toBeGreaterThan(0.01);
    expect(shareWithGroups({}, bias)).toBeLessThan(0.05);
  }
  expect(shareWithGroups({ only: ['group_decoration', 'split_block'] })).toBe(1);
});
