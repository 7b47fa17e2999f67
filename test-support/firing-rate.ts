import { expect, test } from 'vitest';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import type { Kind } from '../proto/schema.ts';
import type { Module } from '../spirv/module.ts';
import { readModule } from '../spirv/read-module.ts';
import { corpusSamples } from './samples.ts';

const VARIANTS = 3;

/** With only this kind selected, it occurs in most variants of each corpus shader that `allows` it. */
export function testFiringRate(kind: Kind, allows: (module: Module) => boolean = () => true): void {
  test(`${kind} alone fires in most variants of every shader that allows it`, () => {
    const shaders = corpusSamples().filter(({ words }) => allows(readModule(words)));
    const missed = shaders.filter((shader) => {
      const variants = Array.from({ length: VARIANTS }, (_, index) =>
        generate(shader, randomFor(1, index), { only: [kind], length: 15 }),
      );
      return variants.filter(({ steps }) => steps.some((step) => step.kind === kind)).length <= VARIANTS / 2;
    });
    expect(shaders.length).toBeGreaterThan(10);
    expect(missed.map(({ name }) => name)).toEqual([]);
  });
}
