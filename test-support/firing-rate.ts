import { expect, test } from 'vitest';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import type { Kind } from '../proto/schema.ts';
import { Op } from '../spirv/enums.generated.ts';
import type { Instruction } from '../spirv/instruction.ts';
import type { Module } from '../spirv/module.ts';
import { HANDLE_TYPES } from '../spirv/placement.ts';
import { readModule } from '../spirv/read-module.ts';
import { corpusSamples } from './samples.ts';

const VARIANTS = 3;

/** Control flow in the place of a call would part an image that is loaded before it from its use after it. */
export function noImageSpansACall(module: Module): boolean {
  const isHandle = ({ typeId }: Instruction): boolean =>
    HANDLE_TYPES.some((opcode) => module.opcodeOf(typeId) === opcode);
  return module.withOpcode(Op.FunctionCall).every((call) => {
    const code = call.block?.body.toArray() ?? [];
    const [before, after] = [code.slice(0, code.indexOf(call)), code.slice(code.indexOf(call) + 1)];
    return !before.some((at) => isHandle(at) && module.usersOf(at.id).some((user) => after.includes(user)));
  });
}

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
