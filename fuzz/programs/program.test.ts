import { expect, test } from 'vitest';
import { Op } from '../../spirv/enums.generated.ts';
import { readModule } from '../../spirv/read-module.ts';
import { validate } from '../../test-support/spirv-tools.ts';
import { Chooser } from '../../transformations/engine/generation/chooser.ts';
import { randomFor } from '../random.ts';
import { drawEnvironment } from './environment.ts';
import { Generation } from './generation.ts';
import { arrayOf, F32, rowOf } from './module/types.ts';
import { Policy } from './policy.ts';
import { writeProgram } from './program.ts';
import { writeFunctionBody } from './statements/function-body.ts';
import { newObject } from './statements/objects.ts';

test('control flow stays valid at depths that are otherwise rare, as in a loop within a continue construct', () => {
  for (let index = 0; index < 60; index++) {
    const choose = new Chooser(randomFor(1, index));
    const policy = new Policy(choose, drawEnvironment(choose, 'vulkan1.1'), 'compute', {});
    Object.assign(policy, { nesting: 7, size: 2000, invocations: 1, phis: 1, vectors: 0 });
    Object.assign(policy.families, { values: 0.01, branches: 6, loops: 6, kernels: 0, memory: 0, calls: 0 });
    expect(validate(writeProgram(choose, policy).words, { targetEnv: 'vulkan1.1' }), `${index}`).toBeUndefined();
  }
});

test('arrays of row-major matrices stay valid behind a physical pointer', () => {
  for (let index = 0; index < 20; index++) {
    const choose = new Chooser(randomFor(2, index));
    const policy = new Policy(choose, drawEnvironment(choose, 'vulkan1.2'), 'compute', {});
    const gen = new Generation(choose, Object.assign(policy, { slack: 0.3, invocations: 1 }));
    gen.stage.begin();
    writeFunctionBody(gen, () => {
      for (const rows of [2, 3, 4]) gen.pointerTo(newObject(gen, 'addressed', arrayOf(rowOf(rowOf(F32, rows), 2), 2)));
    });
    gen.main.finish(0, false);
    for (const buffer of gen.buffers) if (buffer.isUsed) buffer.finish();
    expect(validate(gen.stage.finish(), { targetEnv: 'vulkan1.2' }), `${index}`).toBeUndefined();
  }
});

test('arrays whose length is a specialisation constant are built, changed and copied as a whole, and stay valid', () => {
  const opcodes = new Set();
  for (let index = 0; index < 60; index++) {
    const choose = new Chooser(randomFor(3, index));
    const policy = new Policy(choose, drawEnvironment(choose, 'vulkan1.2'), 'compute', {});
    Object.assign(policy, { specialisedLengths: 1, theme: 'composites' });
    const { words } = writeProgram(choose, policy);
    expect(validate(words, { targetEnv: 'vulkan1.2' }), `${index}`).toBeUndefined();
    const module = readModule(words);
    const lengths = module.withOpcode(Op.SpecConstant).map(({ id }) => id);
    for (const array of module.withOpcode(Op.TypeArray))
      if (lengths.includes(array.operands[1])) for (const { opcode } of module.withType(array.id)) opcodes.add(opcode);
  }
  expect([...opcodes]).toEqual(
    expect.arrayContaining([Op.CompositeConstruct, Op.CompositeInsert, Op.CopyLogical, Op.Load]),
  );
});
