import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { bytesOf, wordsOf } from '../spirv/binary.ts';
import { compileGlsl } from '../test-support/drivers.ts';
import { fixture } from '../test-support/fixture.ts';
import { prepare, ready, runGlsl, stableNumbers } from '../test-support/running.ts';
import { corpusSamples, trickySamples } from '../test-support/samples.ts';
import { requireTool } from '../test-support/spirv-tools.ts';
import { interpret } from './execute.ts';
import { prepareOracle } from './oracle.ts';

const source = (body: string, size = 1) => `layout(local_size_x = ${size}) in;
  layout(binding = 0) buffer Out { int whole; float real; };
  layout(binding = 1) uniform In { int zero; int three; float tenth; float third; };
  shared int cell;
  void main() { int unset; int list[3] = int[](4, 5, 6); uint i = gl_LocalInvocationIndex; ${body} }`;
const INPUTS = {
  workgroups: [1, 1, 1],
  buffers: [
    { binding: 0, data: [{ u32: [0, 0] }] },
    { binding: 1, data: [{ i32: [0, 3] }, { f32: [0.1, 0.3] }] },
  ],
};
const wordsFor = (body: string, size = 1) => compileGlsl('case.comp', source(body, size)).words;
const oracleOf = (body: string) => ready(prepare(wordsFor(body), INPUTS));

test('every corpus shader runs, and most of what it writes is stable', () => {
  for (const seed of corpusSamples()) {
    const oracle = prepareOracle(seed);
    expect(oracle.kind === 'ready' ? oracle.kind : oracle.message, seed.name).toBe('ready');
    expect(oracle.coverage.stable, seed.name).toBeGreaterThan(0.7 * oracle.coverage.written);
    expect(oracle.facts.slice(0, seed.facts.length), seed.name).toEqual(seed.facts);
    expect(oracle.compareOutputs(interpret(seed.words, oracle.inputs).outputs), seed.name).toEqual({ kind: 'same' });
  }
}, 60_000);

test('what spirv-opt -O makes of the corpus computes the same', () => {
  for (const seed of corpusSamples().filter(({ name }) => !name.endsWith('-opt'))) {
    const optimised = wordsOf(
      execFileSync(requireTool('spirv-opt'), ['-O', '-', '-o', '-'], { input: bytesOf(seed.words) }),
    );
    expect(ready(prepareOracle(seed)).compare(optimised, 'compiled'), seed.name).toEqual({ kind: 'same' });
  }
}, 60_000);

test('only kernels and ray queries are unsupported among the tricky inputs', () => {
  const failures = trickySamples().filter((seed) => prepareOracle(seed).kind !== 'ready');
  expect(failures.map((seed) => [seed.name, prepareOracle(seed).kind])).toEqual([
    ['kernel-constant-sampler', 'unsupported'],
    ['loop-control-before-branch', 'unsupported'],
    ['ray-query-loop', 'unsupported'],
  ]);
});

describe('undefined behaviour', () => {
  test.each([
    ['whole = three / zero;', 1, /division by zero.* = OpSDiv in block %/],
    ['whole = list[three];', 1, /out of bounds at %\d+ = OpLoad/],
    ['if (unset > 0) whole = 1;', 1, /the condition is undefined at OpBranchConditional/],
    ['list[unset] = 1;', 1, /the address is undefined at OpStore/],
    ['if (cell > 0) whole = 1;', 1, /the condition is undefined/],
    ['cell = int(i);', 2, /data race: invocation 1 writes what is written by invocation 0 at OpStore/],
    ['if (i == 0) cell = 1; else whole = cell;', 2, /data race: invocation 1 reads what is written by invocation 0/],
    [
      'if (i == 0) unset = whole; else atomicAdd(whole, 1);',
      2,
      /data race: invocation 1 writes what is read by invocation 0/,
    ],
    ['if (i == 0) barrier();', 2, /only some invocations reach the barrier at OpControlBarrier/],
  ])('%s', (body, size, message) => {
    expect(prepare(wordsFor(body, size), INPUTS)).toMatchObject({
      kind: 'undefined-behaviour',
      message: expect.stringMatching(message),
    });
  });

  test('an undefined value is a fault only where the seed defines the output', () => {
    const oracle = oracleOf('whole = 3; real = float(unset);');
    expect(
      oracle.compare(wordsFor('int junk = unset + 1; whole = three + (junk & zero); real = 5.0;'), 'variant').kind,
    ).toBe('same');
    expect(oracle.compare(wordsFor('whole = three + unset - unset;'), 'variant').message).toBe(
      'set 0 binding 0, member 0, element 0 is left undefined',
    );
  });

  test('a compiler may speculate a division, and a variant may not', () => {
    const speculated = wordsFor('int quotient = three / zero; whole = zero == 0 ? 3 : quotient;');
    const oracle = oracleOf('whole = 3;');
    expect([oracle.compare(speculated, 'compiled').kind, oracle.compare(speculated, 'variant').kind]).toEqual([
      'same',
      'undefined-behaviour',
    ]);
  });

  test('an endless loop runs out of budget', () => {
    expect(oracleOf('whole = 3;').compare(wordsFor('while (zero == 0) unset = 1;'), 'variant').kind).toBe(
      'over-budget',
    );
  });
});

describe('comparison', () => {
  test('a difference is placed and spelt out', () => {
    expect(
      oracleOf('whole = three; real = tenth;').compare(wordsFor('whole = -three; real = third;'), 'compiled'),
    ).toMatchObject({
      kind: 'differs',
      where: 'set 0 binding 0, member 0, element 0',
      expected: '3',
      actual: '-3',
      count: 2,
    });
  });

  test('reassociation is noise to a compiler, but not to an exact step', () => {
    const oracle = oracleOf('real = (tenth + 1000.0) - 1000.0;');
    const reassociated = wordsFor('real = tenth;');
    expect(
      (['compiled', 'inexact-variant', 'variant'] as const).map(
        (subject) => oracle.compare(reassociated, subject).kind,
      ),
    ).toEqual(['same', 'same', 'differs']);
    expect(oracle.compare(wordsFor('real = 0.11;'), 'compiled').kind).toBe('differs');
  });

  test.each([
    ['a tie', 'whole = int(tenth * 3.0 == third);', [0]],
    ['a cut at a whole number', 'whole = int(third / tenth);', [0]],
    ['a NaN', 'real = sqrt(-tenth);', [0]],
    ['the bits of a rounded float', 'whole = floatBitsToInt(tenth * third);', [0]],
    ['a negative remainder, on a device without maintenance8', 'whole = -three % 2;', [0]],
    ['a branch on a tie', 'if (tenth * 3.0 > third) whole = 1;', [0]],
    ['nothing, in exact arithmetic', 'whole = int(float(three) * 0.5 == 1.5);', [1, 0]],
  ])('what is open: %s', (_, body, stable) => expect(stableNumbers(oracleOf(body))).toEqual(stable));

  test('relaxed precision widens the tolerance', () => {
    const toleranceWith = (precision: string) =>
      oracleOf(`${precision} float a = tenth, b = third; real = a * b;`).expectations()[1].tolerance;
    expect(toleranceWith('highp')).toBeLessThan(1e-5);
    expect(toleranceWith('mediump')).toBeGreaterThan(0.03 * 2 ** -10);
  });

  test('a branch on a tie costs a fragment shader only that pixel', () => {
    const oracle = runGlsl(
      'tie.frag',
      'layout(location = 0) out int n; void main() { n = 1; if (gl_FragCoord.x * gl_FragCoord.y / 3.0 > 0.75) n = 2; }',
      { framebuffer: [2, 2] },
    );
    expect(stableNumbers(oracle, 'location 0')).toEqual([1, 1, 1]);
  });
});

describe('control flow', () => {
  const outputOf = (body: string) => {
    const words = fixture({
      module: `; Version: 1.3
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %out
        OpDecorate %out Location 0
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %int = OpTypeInt 32 1
        %bool = OpTypeBool
        %true = OpConstantTrue %bool
        %one = OpConstant %int 1
        %four = OpConstant %int 4
        %pointer = OpTypePointer Output %int
        %out = OpVariable %pointer Output
        %main = OpFunction %void None %fn
        %entry = OpLabel
        ${body}
        OpReturn
        OpFunctionEnd`,
    }).before.words;
    return stableNumbers(ready(prepare(words, { vertexCount: 1 })), 'location 0');
  };

  test('the OpPhis of a block read together', () => {
    const loop = `OpBranch %loop
      %loop = OpLabel
      %a = OpPhi %int %one %entry %b %loop
      %b = OpPhi %int %four %entry %a %loop
      %again = OpIEqual %bool %a %one
      OpLoopMerge %end %loop None
      OpBranchConditional %again %loop %end
      %end = OpLabel
      %gap = OpISub %int %a %b
      OpStore %out %gap`;
    expect(outputOf(loop)).toEqual([3]);
  });

  test('deep nesting does not overflow the stack', () => {
    const levels = Array.from({ length: 5000 }, (_, at) => at);
    const opening = levels.map(
      (at) => `OpSelectionMerge %m${at} None\nOpBranchConditional %true %t${at} %m${at}\n%t${at} = OpLabel`,
    );
    const closing = levels.toReversed().map((at) => `OpBranch %m${at}\n%m${at} = OpLabel`);
    expect(outputOf([...opening, 'OpStore %out %four', ...closing].join('\n'))).toEqual([4]);
  });
});
