import { describe, expect, test } from 'vitest';
import { requireReference } from '../../case/reference.ts';
import { InputError } from '../../files/input-error.ts';
import { compile } from '../../interpreter/execute.ts';
import { shaderInterfaceOf } from '../../interpreter/reflect.ts';
import { minorVersionOf } from '../../spirv/version.ts';
import { folderWith } from '../../test-support/cli.ts';
import { validate } from '../../test-support/spirv-tools.ts';
import { readShaders } from '../shader.ts';

function read(files: Record<string, string | Uint8Array>, validation = {}) {
  return readShaders(`${folderWith(files)}/${Object.keys(files)[0]}`, { validation, validate });
}
const reflect = (words: Uint32Array) => shaderInterfaceOf(compile(words).executableFor({}).program);
const outputsOf = (files) => requireReference(read(files)[0]).describe();
const storing = (value: string, before = '') =>
  `#version 450\n${before}\nbuffer B { int n; };\nvoid main() { if (gl_GlobalInvocationID == uvec3(0)) n = ${value}; }\n`;

describe('GLSL', () => {
  test('finds includes beside each file and in the folders above, however they were saved', () => {
    const files = {
      'shaders/a.comp': `\ufeff${storing('six() * SEVEN', '#include "lib\\six.glsl"\n#include <common/seven.h>')}`,
      'shaders/lib/six.glsl': '#pragma once\r\n#include "../../common/seven.h"\r\nint six() { return one() * 6; }',
      'common/seven.h': Buffer.from('\ufeff#pragma once\n#define SEVEN 7\nint one() { return 1; }', 'utf16le'),
    };
    expect(outputsOf(files)).toMatch(/\b42\b/);
  });

  test('gives loose uniforms and unbound resources bindings of their own', () => {
    const source = `#version 330
      uniform vec4 tint; uniform sampler2D a; uniform sampler2D b; in vec2 uv; out vec4 colour;
      void main() { colour = tint * texture(a, uv) + texture(b, uv); }`;
    const { descriptors } = reflect(read({ 'a.frag': source })[0].words);
    expect(new Set(descriptors.map(({ set, binding }) => `${set} ${binding}`)).size).toBe(3);
  });

  test('takes ESSL 1.00', () => {
    const source = '// old\n#version 100\nprecision highp float;\nvoid main() { gl_FragColor = vec4(0.625); }';
    expect(outputsOf({ 'a.frag': source })).toContain('0.625');
  });

  test.each([
    ['a.vert.glsl', '#version 450\nvoid main() {}', 'vertex'],
    ['a.glsl', '#version 450\n#pragma shader_stage(fragment)\nvoid main() {}', 'fragment'],
    ['a.glsl', '#version 450\nlayout(local_size_x = 2) in;\nvoid main() {}', 'compute'],
  ])('tells the stage of %s, case %#', (name, source, stage) =>
    expect(reflect(read({ [name]: source })[0].words).stage).toBe(stage),
  );

  test('is compiled for the oldest SPIR-V that has what it needs, or for the environment', () => {
    const subgroups = storing('subgroupAdd(1)', '#extension GL_KHR_shader_subgroup_arithmetic : require');
    const shaders = [
      read({ 'a.comp': storing('1') }),
      read({ 'a.comp': subgroups }),
      read({ 'a.comp': storing('1') }, { targetEnv: 'vulkan1.2' }),
    ];
    expect(shaders.map(([{ words }]) => minorVersionOf(words))).toEqual([0, 3, 5]);
  });
});

describe('HLSL', () => {
  test('gives a seed for each entry point, under any suffix', () => {
    const source = `struct Out { float4 at : SV_Position; };
      float4 half_of(float4 x) { return x / 2; }
      Out VSMain(float4 at : POSITION) { Out o; o.at = at; return o; }
      float4 PSMain(Out i) : SV_Target { return half_of(1.25); }`;
    const shaders = read({ 'a.hlsl': source });
    expect(shaders.map(({ name, words }) => [name, reflect(words).stage])).toEqual([
      ['a.VSMain', 'vertex'],
      ['a.PSMain', 'fragment'],
    ]);
    expect(outputsOf({ 'a.frag': source })).toContain('0.625');
  });

  test('keeps b0, t0 and u0 apart', () => {
    const source = `cbuffer C : register(b0) { int c; };
      StructuredBuffer<int> t : register(t0); RWStructuredBuffer<int> u : register(u0);
      [numthreads(1, 1, 1)] void main() { u[0] = t[0] + c; }`;
    const { descriptors } = reflect(read({ 'a.hlsl': source })[0].words);
    expect(descriptors.map(({ binding }) => binding).sort()).toEqual([0, 100, 300]);
  });
});

test.each([
  [{ 'a.comp': storing('lost') }, /a\.comp:4: 'lost' : undeclared/],
  [{ 'a.comp': storing('1', '#include "b.h"'), 'b.h': '#pragma once\n\nint b = lost;' }, /b\.h:3: 'lost'/],
  [{ 'a.comp': storing('1', '#include "nowhere-at-all.h"') }, /a\.comp:2: .*nowhere-at-all\.h/],
  [{ 'a.comp': storing('1', '#include "b.h"'), 'b.h': '\n#include "b.h"' }, /b\.h:2: b\.h includes itself/],
  [{ 'a.hlsl': '\nfloat4 main() : SV_Target { return lost; }' }, /a\.hlsl:2: 'lost'[\s\S]*dxc -spirv/],
  [{ 'a.glsl': '#version 450\nvoid main() {}' }, /a\.glsl: its stage is unknown/],
  [{ 'a.glsl': 'int one() { return 1; }' }, /a\.glsl: it has no entry point/],
  [{ 'a.comp': storing('1', ' '.repeat(2 ** 24)) }, /a\.comp: a source is limited to 16 MiB/],
])('bad source %# is refused with its place', (files, message) => {
  let error: unknown;
  try {
    read(files);
  } catch (thrown) {
    error = thrown;
  }
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});
