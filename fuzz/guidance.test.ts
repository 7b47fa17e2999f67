import { expect, test } from 'vitest';
import { corpusSamples } from '../test-support/samples.ts';
import { Chooser } from '../transformations/engine/generation/chooser.ts';
import { initialGuidance, nextGuidance } from './guidance.ts';
import { randomFor } from './random.ts';
import { corpusSource } from './sources.ts';
import { generate } from './variants/generate.ts';

test('a combination is novel only until a window has held it', () => {
  const run = (guidance) =>
    generate(corpusSamples()[0], randomFor(1), { only: ['add_dead_block'], length: 20, guidance });
  const { novelty } = run(initialGuidance);
  expect(novelty.add_dead_block.length).toBeGreaterThan(0);
  const stored = JSON.parse(JSON.stringify(nextGuidance(initialGuidance, [{ novelty, hit: 'none' }])));
  expect(run(stored).novelty.add_dead_block).toEqual([]);
});

test('bias grows with novelty and falls with hits of filed bugs', () => {
  const reports = Array.from({ length: 30 }, (_, at) => [
    { novelty: { load: [at] }, hit: 'none' },
    { novelty: { store: [] }, hit: 'none' },
    { novelty: { split_block: [] }, hit: 'filed' },
  ]).flat();
  const { bias } = nextGuidance(initialGuidance, reports);
  expect(bias.load).toBeGreaterThan(bias.store);
  expect(bias.store).toBeGreaterThan(bias.split_block);
  expect(bias.split_block).toBeLessThan(1);
});

test('a kind with a low bias joins fewer swarms', () => {
  const uses = (bias) => {
    const guidance = { ...initialGuidance, bias: { set_selection_control: bias } };
    const variants = Array.from({ length: 40 }, (_, at) =>
      generate(corpusSamples()[at], randomFor(2, at), { length: 150, guidance }),
    );
    return variants.filter(({ novelty }) => novelty.set_selection_control).length;
  };
  expect(uses(0.1)).toBeLessThan(uses(3));
});

test('a seed whose runs end in a filed hang is drawn less often', () => {
  const reports = Array.from({ length: 20 }, (_, at) => ({
    seedId: at % 2 ? 'slow' : 'quick',
    novelty: {},
    hit: at % 2 ? 'filed-hang' : 'none',
  }));
  const guidance = nextGuidance(initialGuidance, reports);
  const source = corpusSource(['slow', 'quick'].map((id) => ({ id, open: () => id })));
  const choose = new Chooser(randomFor(1));
  expect(
    Array.from({ length: 200 }, () => source.draw(choose, guidance)).filter((id) => id === 'slow').length,
  ).toBeLessThan(40);
});

test('a kind whose variants are skipped is held back, and far less if only one target of three skips them', () => {
  const biasAfter = (skipped) => {
    const reports = Array.from({ length: 30 }, (_, at) => [
      { novelty: { store: [], ...(at % 3 === 0 && { load: [] }) }, hit: 'none', skipped: at % 3 === 0 ? skipped : 0 },
      { novelty: {}, hit: 'none', skipped: 0 },
    ]).flat();
    return nextGuidance(nextGuidance(initialGuidance, reports), reports).bias;
  };
  expect(biasAfter(1).load).toBeLessThan(0.2);
  expect(biasAfter(1).store).toBe(1);
  expect(biasAfter(1 / 3).load).toBeGreaterThan(0.7);
});
