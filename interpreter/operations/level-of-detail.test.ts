import { expect, test } from 'vitest';
import { compileGlsl } from '../../test-support/drivers.ts';
import { prepare, ready, stableNumbers } from '../../test-support/running.ts';

const { words } = compileGlsl(
  'levels.frag',
  `layout(binding = 0) uniform sampler2D t;
  layout(push_constant) uniform Push { float amount; };
  layout(location = 0) out float chosen; layout(location = 1) out float implied; layout(location = 2) out float biased;
  layout(location = 3) out float apart; layout(location = 4) out float uneven;
  void main() {
    vec2 p = gl_FragCoord.xy;
    chosen = textureLod(t, vec2(0.3), amount).x;
    implied = texture(t, vec2(0.3) + vec2(p.x * amount / 4.0, 0)).x;
    biased = texture(t, vec2(0.3) + vec2(p.x / 4.0, 0) * 0.75, amount).x;
    uneven = texture(t, vec2(0.3) + vec2(p.x / 4.0, 0) * 0.75, floor(p.x) * amount).x;
    if (p.x < 1.0) apart = texture(t, p).x;
  }`,
);
/** Each level is filled with its number. */
const image = {
  binding: 0,
  format: 'r32-sfloat',
  size: [4, 4],
  levels: 3,
  texels: [...Array(16).fill(0), 1, 1, 1, 1, 2],
};
const run = (amount, given = image) =>
  prepare(words, { framebuffer: [2, 2], images: [given], pushConstants: { data: [{ f32: [amount] }] } });

/** The levels that the first pixel may show. */
function levelsAt(amount, location) {
  const { value, tolerance } = ready(run(amount))
    .expectations()
    .find(({ output }) => output === `location ${location}`);
  return [0, 1, 2].filter((level) => Math.abs(level - value) <= tolerance);
}

test('an explicit level is the nearest, and either near a half', () => {
  expect([-3, 0.25, 0.5, 1.25, 9].map((amount) => levelsAt(amount, 0))).toEqual([[0], [0], [0, 1], [1], [2]]);
});

test('an implicit level may be that of any scale factor that Vulkan allows', () => {
  expect([0.5, 1.25, 1.625, 8].map((amount) => levelsAt(amount, 1))).toEqual([[0], [0, 1], [1], [2]]);
  expect([0, 1.125].map((amount) => levelsAt(amount, 2))).toEqual([[0], [1]]);
});

test("the bias may be that of another of the quad's fragments", () => {
  expect(levelsAt(1.125, 4)).toEqual([0, 1]);
});

test('without its whole quad, a lookup is defined only where there is one level', () => {
  expect(stableNumbers(ready(run(1)), 'location 3')).toEqual([]);
  expect(stableNumbers(ready(run(1, { binding: 0, size: [1, 1], texels: [5, 0, 0, 0] })), 'location 3')).toEqual([
    5, 5,
  ]);
});

test('an image gets levels unless a file gives its size, and never more than its size allows', () => {
  expect(
    [{}, { size: [4, 4] }].map((given) => ready(run(0, { binding: 0, ...given })).inputs.images[0].levels),
  ).toEqual([3, 1]);
  expect(() => run(0, { binding: 0, size: [4, 4], levels: 4 })).toThrow('at most 3 mip levels');
  expect(() => run(0, { binding: 0, samples: 4 })).toThrow('needs one sample');
  expect(() => run(0, { binding: 0, format: 'rgb10a2-unorm', size: [1, 1], texels: [0, 0, 0, 4] })).toThrow(
    '4 does not fit channel 3',
  );
});
