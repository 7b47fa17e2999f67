import { expect, test } from 'vitest';
import { runGlsl, stableNumbers } from '../../test-support/running.ts';

const HEAD = `layout(binding = 0) buffer Out { int a, b, list[3]; };
  layout(binding = 1) uniform In { float tenth, third; int one; };
  layout(binding = 2, r32i) uniform iimage2D left;
  layout(binding = 3, r32i) uniform iimage2D right;
  #define TIE (tenth * 3.0 > third)
  void set(inout int x) { x = 9; }
  void setA() { a = 9; }
  int pick() { if (TIE) return 1; return 2; }`;
const INPUTS = {
  buffers: [
    { binding: 0, data: [{ i32: [10, 20, 30, 40, 50] }] },
    { binding: 1, data: [{ f32: [0.1, 0.3] }, { i32: [1] }] },
  ],
  images: [2, 3].map((binding) => ({ binding, size: [1, 1], texels: [binding] })),
};
const run = (body) => runGlsl('tie.comp', `${HEAD}\nvoid main() { ${body} }`, { ...INPUTS, workgroups: [1, 1, 1] });

test.each([
  ['if (TIE) a = 1; b = 2;', [2, 30, 40, 50]],
  ['if (!TIE) a = 1; b = 2;', [2, 30, 40, 50]],
  ['if (TIE) a = 1; else b = 2;', [30, 40, 50]],
  ['if (TIE) list[1] = 1;', [10, 20, 30, 50]],
  ['if (TIE) list[one] = 1;', [10, 20]],
  ['list[int(TIE)] = 1;', [10, 20]],
  ['int x = 0, y = 0; if (TIE) x = 1; a = x; b = y;', [0, 30, 40, 50]],
  ['int x = 0, y = 0; if (!TIE) x = 1; a = x; b = y;', [0, 30, 40, 50]],
  ['int x = 0; if (TIE) x = 1; x = 5; a = x;', [5, 20, 30, 40, 50]],
  ['int x = 0, y = 0; if (TIE) set(x); set(y); a = x; b = y;', [9, 30, 40, 50]],
  ['if (!TIE) setA(); b = a;', [30, 40, 50]],
  ['a = pick(); b = 2;', [2, 30, 40, 50]],
  ['a = int(TIE && list[0] > 0);', [20, 30, 40, 50]],
  ['int n = 0; while (n < 3) { if (TIE) break; n++; } a = n; b = 2;', [2, 30, 40, 50]],
  ['b = 2; if (TIE) return; a = 1;', [2, 30, 40, 50]],
  ['int own[2] = int[](1, 2); own[int(TIE)] = 7; a = own[0]; b = 2;', [2, 30, 40, 50]],
  ['atomicCompSwap(a, int(TIE), 1);', [20, 30, 40, 50]],
])('%s', (body, stable) => expect(stableNumbers(run(body))).toEqual(stable));

test('a doubtful write to one image leaves the other compared', () => {
  const oracle = run('if (TIE) imageStore(left, ivec2(0), ivec4(7)); imageStore(right, ivec2(0), ivec4(8));');
  expect([2, 3].map((binding) => stableNumbers(oracle, `set 0 binding ${binding}`))).toEqual([[], [8]]);
});

test('a doubtful discard opens the pixel and what may be written after it', () => {
  const source = `${HEAD}\nlayout(location = 0) out int n;
    void leave() { if (gl_FragCoord.x < 1.0 && !TIE) discard; }
    void main() { n = 1; leave(); b = 2; }`;
  const oracle = runGlsl('tie.frag', source, { ...INPUTS, framebuffer: [2, 2] });
  expect([stableNumbers(oracle), stableNumbers(oracle, 'location 0')]).toEqual([
    [10, 30, 40, 50],
    [1, 1],
  ]);
});
