import { describe, expect, test } from 'vitest';
import { runGlsl, stableNumbers } from '../test-support/running.ts';

const TYPES =
  'bool int uint float double int8_t uint8_t int16_t uint16_t int64_t uint64_t float16_t vec2 vec3 vec4 mat2 mat3 mat4 mat2x3';

/** `X(c)` hides a constant from glslang's folding, unless `folds`. */
function evaluate(type: string, expressions: readonly string[], folds = false) {
  const hiders = TYPES.split(' ').map((name) => `${name} X(${name} x) { return x; }`);
  const oracle = runGlsl(
    'values.comp',
    `#extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(binding = 0) buffer Out { ${type} results[${expressions.length}]; };
    ${folds ? '#define X(x) (x)' : hiders.join('\n')}
    void main() {
      uint high, low; int signedHigh, signedLow; float whole;
      ${expressions.map((expression, at) => `results[${at}] = ${type}(${expression});`).join('\n')}
    }`,
    { workgroups: [1, 1, 1] },
  );
  expect(stableNumbers(oracle), 'stable results').toHaveLength(expressions.length);
  return oracle.expectations();
}

test('integers of every width', () => {
  const cases = Object.entries({
    'X(2147483647) + 1': -2147483648n,
    'X(0u) - 1u': 4294967295n,
    'X(0x10001u) * 0x10001u': 0x20001n,
    'X(-7) / 2': -3n,
    'X(0xfffffff0u) / 16u': 0xfffffffn,
    'X(17) % 5': 2n,
    'X(-16) >> 2': -4n,
    'X(0x80000000u) >> 31': 1n,
    'X(3u) << 31': 0x80000000n,
    '~X(5) ^ 3 | 64 & X(96)': -7n,
    'X(-1) < 1': 1n,
    'X(0xffffffffu) < 1u': 0n,
    'X(int8_t(100)) + int8_t(100)': -56n,
    'X(uint8_t(200)) * uint8_t(2)': 144n,
    'X(int16_t(-300)) >> 1': -150n,
    'uint16_t(X(int8_t(-1)))': 65535n,
    'X(0x7fffffffffffffffl) + 1l': -(2n ** 63n),
    'X(0x123456789ul) * 0x100000001ul': 0x2345678a23456789n,
    'X(-9007199254740993l) / 3l': -3002399751580331n,
    'X(-2l) == X(-1l) - 1l': 1n,
    'X(1ul) << 63 >> 62': 2n,
    'abs(X(-9)) * sign(X(-4))': -9n,
    'clamp(X(-9), -3, 4) + max(X(2), -8) + min(X(5u), 0xffffffffu)': 4n,
    'bitCount(X(0xf0f1u))': 9n,
    'bitfieldReverse(X(3u))': 0xc0000000n,
    'bitfieldExtract(X(0xf50), 8, 4)': -1n,
    'bitfieldExtract(X(0xf50u), 4, 4)': 5n,
    'bitfieldInsert(X(0xffffu), 0u, 4, 8)': 0xf00fn,
    'findLSB(X(40)) * 100 + findMSB(X(40u)) * 10 + findMSB(X(-8))': 352n,
    'findLSB(X(0)) + findMSB(X(-1))': -2n,
    '(uaddCarry(X(0xffffffffu), 3u, high) * 10u + high)': 21n,
    '(usubBorrow(X(1u), 2u, high), high)': 1n,
    '(umulExtended(X(0xffffffffu), 4u, high, low), high)': 3n,
    '(imulExtended(X(-2), 3, signedHigh, signedLow), signedHigh * 10 + signedLow)': -16n,
    'int(X(-2.75))': -2n,
    'uint64_t(X(1099511627776.0lf))': 2n ** 40n,
    'floatBitsToUint(X(1.0))': 0x3f800000n,
    'packHalf2x16(X(vec2(1, -2)))': 0xc0003c00n,
    'packUnorm4x8(X(vec4(0, 1, 0.2, 7)))': 0xff33ff00n,
    'packSnorm2x16(X(vec2(-1, 1)))': 0x7fff8001n,
    'unpackDouble2x32(X(2.0lf)).y': 0x40000000n,
    '(frexp(X(48.0), signedHigh), signedHigh)': 6n,
    'any(lessThan(X(vec2(1, 5)), vec2(2))) && !all(equal(X(vec2(1, 5)), vec2(1)))': 1n,
  });
  const results = evaluate(
    'int64_t',
    cases.map(([expression]) => expression),
  );
  expect(cases.map(([expression], at) => [expression, results[at].value])).toEqual(cases);
});

describe('floats', () => {
  test('they agree with what glslang folds', () => {
    const unary =
      'round roundEven trunc abs sign floor ceil fract radians degrees sin cos tan asin acos atan sinh cosh tanh asinh atanh exp exp2';
    const [a, b, c] = ['X(vec3(0.3, -1.2, 2))', 'X(vec3(0.6, 0, 0.8))', 'X(mat2(1, 2, 3, 5))'];
    const expressions = [
      ...unary.split(' ').flatMap((name) => [`${name}(X(0.7))`, `${name}(X(-0.3))`]),
      ...'log log2 sqrt inversesqrt acosh'.split(' ').map((name) => `${name}(X(2.7))`),
      ...'pow atan mod min max step'.split(' ').map((name) => `${name}(X(2.7), -1.1)`),
      ...'clamp mix smoothstep'.split(' ').map((name) => `${name}(X(0.2), 0.4, 0.3 + X(0.3))`),
      ...[
        'smoothstep(X(0.0), 2.0, 0.5)',
        'roundEven(X(2.5))',
        'X(1.0) / 3.0 - 0.1 * X(7.0)',
        'X(1.0lf) / 3.0lf',
        'X(16777217u)',
      ],
      ...[`length(${a})`, `distance(${a}, ${b})`, `dot(${a}, ${b})`, `cross(${a}, ${b}).y`, `normalize(${a}).z`],
      ...[`reflect(${a}, ${b}).x`, `refract(normalize(${a}), ${b}, 0.9).z`, `faceforward(${a}, ${a}, ${b}).y`],
      ...[
        `(${c} * X(vec2(7, 11))).x`,
        `(X(vec2(7, 11)) * ${c}).x`,
        `(${c} * ${c})[1][0]`,
        `outerProduct(${a}, ${b})[2][1]`,
      ],
      ...['unpackUnorm2x16(X(0x40000000u)).y', 'unpackSnorm2x16(X(0xc000u)).x', 'unpackHalf2x16(X(0x3555u)).x'],
    ];
    const [run, folded] = [evaluate('float', expressions), evaluate('float', expressions, true)];
    for (const [at, expression] of expressions.entries()) {
      expect(Math.abs(run[at].value - folded[at].value), expression).toBeLessThan(
        2e-6 * (1 + Math.abs(folded[at].value)),
      );
      expect(run[at].tolerance, expression).toBeLessThan(0.01 * (1 + Math.abs(folded[at].value)));
    }
  });

  test('what glslang does not fold', () => {
    const cases = Object.entries({
      'determinant(X(mat3(2, 0, 1, 1, 3, 2, 1, 1, 4)))': 18,
      'determinant(X(mat4(0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4, 1, 0, 0, 0, 5)))': -120,
      'inverse(X(mat2(1, 2, 3, 5)))[0][1]': 2,
      'inverse(X(mat2(1, 2, 3, 5)))[1][0]': 3,
      'transpose(X(mat2x3(1, 2, 3, 4, 5, 6)))[2][1]': 6,
      'transpose(X(mat2x3(1, 2, 3, 4, 5, 6)))[0][1]': 4,
      'modf(X(-2.25), whole) + 10.0 * whole': -20.25,
      'frexp(X(48.0), signedHigh)': 0.75,
      'ldexp(X(3.0), -2)': 0.75,
      'fma(X(2.0), 3.0, 4.0)': 10,
      'X(2048.0hf) + 1.0hf': 2048,
      'float16_t(X(0.1))': 0.0999755859375,
      'X(vec4(1, 2, 3, 4)).wzyx[X(1)]': 3,
    });
    const results = evaluate(
      'float',
      cases.map(([expression]) => expression),
    );
    expect(cases.map(([expression], at) => [expression, results[at].value])).toEqual(cases);
  });
});

test('the significand of a double whose exponent is the greatest', () => {
  const [{ value }] = evaluate('double', ['frexp(X(1.5e308lf), signedHigh)']);
  expect(value).toBe(1.5e308 / 2 ** 512 / 2 ** 512);
});

test('ldexp by less than any double is not taken for exactly 0', () => {
  const body = 'layout(binding = 0) buffer B { double x; int by; }; void main() { x = ldexp(x, by); }';
  const given = { workgroups: [1, 1, 1], buffers: [{ binding: 0, data: [{ f64: [1e300] }, { i32: [-1100] }] }] };
  expect(stableNumbers(runGlsl('scale.comp', body, given))).not.toContain(0);
});
