import { describe, expect, test } from 'vitest';
import { referenceOf, referencesOf } from '../../case/reference.ts';
import { InputError } from '../../files/input-error.ts';
import { compile } from '../../interpreter/execute.ts';
import { overridesFromJson } from '../../interpreter/inputs-json.ts';
import { oracleOn } from '../../interpreter/oracle.ts';
import { HEADER_WORDS } from '../../spirv/binary.ts';
import { Capability, Op } from '../../spirv/enums.generated.ts';
import { enumerantName } from '../../spirv/grammar.ts';
import { minorVersionOf } from '../../spirv/version.ts';
import { compileLegally } from '../../test-support/compilers/legal.ts';
import { drawPrograms, namesIn } from '../../test-support/programs.ts';
import { validate } from '../../test-support/spirv-tools.ts';
import { randomFor } from '../random.ts';
import { OPERATIONS } from './operations/table.ts';
import { programSource } from './source.ts';

const programs = drawPrograms(700);
const names = programs.map(({ seed }) => namesIn(seed.words));
const everyName = new Set(names.flatMap((each) => [...each]));
const checked = programs.slice(0, 120);

function expectSound(program) {
  expect(validate(program.seed.words, program.seed.validation)).toBeUndefined();
  expect(referencesOf(program)).toHaveLength(2);
}

/** The module with the first instruction of one opcode given another. */
function withOpcodeChanged(words, from, to) {
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16)
    if ((words[at] & 0xffff) === from) return words.with(at, (words[at] & ~0xffff) | to);
}

describe('a program', () => {
  test('is valid, well defined on both of its input sets, and has its outputs compared', () => {
    let [written, stable] = [0, 0];
    for (const program of checked) {
      expect(program).toMatchObject({ steps: [], seed: { name: 'program', source: 'generated', facts: [] } });
      expectSound(program);
      for (const { coverage } of referencesOf(program)) {
        expect(coverage.written).toBeGreaterThan(0);
        written += coverage.written;
        stable += coverage.stable;
      }
    }
    expect(stable / written).toBeGreaterThan(0.98);
  });

  test('gives the legal compiler no way to be blamed', () => {
    for (const [index, program] of checked.slice(0, 60).entries()) {
      const compiled = compileLegally(program.seed.words, randomFor(2, index));
      for (const reference of referencesOf(program)) expect(reference.compare(compiled, 'compiled').kind).toBe('same');
    }
  });

  test.each([
    ['OpSDiv', Op.SDiv, Op.IMul],
    ['OpShiftRightArithmetic', Op.ShiftRightArithmetic, Op.ShiftRightLogical],
    ['OpULessThan', Op.ULessThan, Op.UGreaterThan],
    ['OpFSub', Op.FSub, Op.FAdd],
  ])('mostly shows a wrong %s', (_, from, to) => {
    const verdicts = checked.flatMap((program) => {
      const wrong = withOpcodeChanged(program.seed.words, from, to);
      return wrong
        ? [referencesOf(program).some((reference) => reference.compare(wrong, 'compiled').kind !== 'same')]
        : [];
    });
    expect(verdicts.length).toBeGreaterThan(10);
    expect(verdicts.filter(Boolean).length / verdicts.length).toBeGreaterThan(0.35);
  });

  test('has inputs files that leave nothing to be derived', () => {
    for (const { seed, inputSets } of checked.slice(0, 60)) {
      const given = JSON.parse(inputSets[1]);
      const { inputs } = referenceOf(seed, inputSets[1]);
      for (const field of ['buffers', 'addressed', 'attributes', 'varyings'])
        expect(given[field] ?? []).toHaveLength(inputs[field].length);
      for (const { size, data } of given.buffers ?? []) expect(4 * data[0].u32.length).toBe(size);
    }
  });

  test('is the same for the same draws', () => {
    expect(drawPrograms(20)).toEqual(programs.slice(0, 20));
  });
});

test('programs have every stage and version, and every kind of statement', () => {
  expect(new Set(programs.map(({ inputSets }) => JSON.parse(inputSets[0]).stage)).size).toBe(3);
  expect(new Set(programs.map(({ seed }) => minorVersionOf(seed.words))).size).toBe(7);
  const common = OPERATIONS.filter(({ group, weight }) => group !== 'packing' && weight > 1.2).map(({ name }) => name);
  const others = `OpSwitch OpPhi OpLoopMerge OpFunctionCall OpReturnValue OpKill OpCopyMemory OpInBoundsAccessChain
    OpSpecConstantOp OpConstantNull OpUndef OpAtomicCompareExchange OpControlBarrier OpArrayLength Int8 Int16 Int64 Float16
    Float64 GroupNonUniformArithmetic PhysicalStorageBufferAddresses SignedZeroInfNanPreserve`.split(/\s+/);
  expect([...common, ...others].filter((name) => !everyName.has(name))).toEqual([]);
});

test.each(['compute', 'fragment', 'vertex'])('the stage can be fixed as %s', (stage) => {
  for (const program of drawPrograms(8, { stage })) expect(referencesOf(program)[0].inputs.stage).toBe(stage);
});

test('a fragment program stays in its arrays at a pixel outside its framebuffer, where a device may run a helper', () => {
  for (const { seed, inputSets } of drawPrograms(20, { stage: 'fragment' })) {
    const wider = JSON.stringify({ ...JSON.parse(inputSets[0]), framebuffer: [4, 2] });
    expect(oracleOn(compile(seed.words), overridesFromJson(wider)).message ?? '').not.toMatch(/index|bounds/);
  }
});

test.each(['vulkan1.0', 'vulkan1.1', 'vulkan1.1spv1.4', 'vulkan1.3', 'spv1.2', 'opengl4.5'])(
  'programs can be for %s',
  (targetEnv) => {
    for (const program of drawPrograms(12, { targetEnv })) {
      expect(program.seed.validation).toEqual({ targetEnv });
      expectSound(program);
    }
  },
);

test.each([
  [{ targetEnv: 'opencl2.0' }, /has kernels and no shaders/],
  [{ targetEnv: 'metal' }, /unknown target environment "metal"/],
  [{ stage: 'mesh' }, /unknown stage "mesh"/],
])('%o is refused', (options, message) => {
  expect(() => programSource(options)).toThrow(InputError);
  expect(() => programSource(options)).toThrow(message);
});

describe('guidance', () => {
  /** What brings values in and out, and counts loops. */
  const FRAME =
    /^(Shader|Op(Type.*|(Member)?Decorate|Capability|Extension|ExtInst(Import)?|MemoryModel|EntryPoint|ExecutionMode|Constant(True|False|Composite)?|Variable|Load|Store|AccessChain|Function(End|Parameter)?|Label|Branch|Return(Value)?|Unreachable|IAdd|IMul|FAdd|Select|INotEqual|[SU]LessThan|Composite(Construct|Extract)|ConvertFToU|BitwiseAnd))$/;
  const avoidable = [...everyName].filter((name) => !FRAME.test(name));

  test.each([0, 1, 2, 3, 4])('keeps names out of programs, which stay sound (%i)', (part) => {
    const avoided = avoidable.filter((_, at) => at % 5 === part);
    const guided = drawPrograms(80, {}, Object.fromEntries(avoided.map((name) => [name, 0])));
    const used = new Set(guided.flatMap(({ seed }) => [...namesIn(seed.words)]));
    expect(avoided.filter((name) => used.has(name))).toEqual([]);
    for (const program of guided.slice(0, 10)) expectSound(program);
  });

  test('that forbids everything still gives sound programs', () => {
    for (const program of drawPrograms(20, {}, Object.fromEntries([...everyName].map((name) => [name, 0]))))
      expectSound(program);
  });

  test('makes a name as rare as its chance says', () => {
    const usual = names.slice(0, 200).filter((each) => each.has('OpISub')).length;
    const guided = drawPrograms(200, {}, { OpISub: 0.3 }).filter(({ seed }) =>
      namesIn(seed.words).has('OpISub'),
    ).length;
    expect(guided / usual).toBeGreaterThan(0.15);
    expect(guided / usual).toBeLessThan(0.45);
  });
});

test('a program declares no optional capability that it could do without', () => {
  for (const { seed } of checked) {
    const { words, validation } = seed;
    for (let at = HEADER_WORDS + 2; (words[at] & 0xffff) === Op.Capability; at += 2) {
      const name = enumerantName('Capability', words[at + 1]);
      // Each of these does part of another's job, or is asked for by Vulkan alone.
      if (/^(Int\d+|Float16|StorageBuffer\d+BitAccess|GroupNonUniform.*)$/.test(name)) continue;
      expect(validate(words.with(at + 1, Capability.Shader), validation), name).toBeDefined();
    }
  }
});
