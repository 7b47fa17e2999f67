import { expect, test } from 'vitest';
import { times } from '../spirv/lists.ts';
import { Chooser } from '../transformations/engine/generation/chooser.ts';
import { initialGuidance, nextGuidance } from './guidance.ts';
import { leaningTo } from './leanings.ts';
import { programSource } from './programs/source.ts';
import { randomFor } from './random.ts';

const run = (kind, trait, newEdges) => ({
  seedId: '',
  novelty: { [kind]: [] },
  hit: 'none',
  reach: { traits: [trait, 'source generated'], newEdges },
});

test('kinds and policies whose runs reach more new edges are drawn more often', () => {
  const reports = times(40, (at) =>
    at % 2 ? run('split_block', 'lead loops', 30) : run('add_synonym', 'lead values', 1),
  );
  const guidance = nextGuidance(initialGuidance, reports);
  expect(guidance.bias.split_block).toBeGreaterThan(guidance.bias.add_synonym);
  expect(leaningTo('source generated', guidance.yields)).toBe(1);
  const loopsUnder = (given) => {
    let loops = 0;
    const source = programSource({ onPolicy: (_, { lead }) => (loops += Number(lead === 'loops')) });
    for (let at = 0; at < 40; at++) source.draw(new Chooser(randomFor(1, at)), given);
    return loops;
  };
  expect(loopsUnder(guidance)).toBeGreaterThan(loopsUnder(undefined));
});
