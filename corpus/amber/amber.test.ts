import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { requireReference } from '../../case/reference.ts';
import { InputError } from '../../files/input-error.ts';
import { tryExpectations } from '../../test-support/amber-expectations.ts';
import { folderWith } from '../../test-support/cli.ts';
import { readShaders } from '../shader.ts';
import { Script } from './script.ts';

const read = (script: string, others = {}, label = '') =>
  readShaders(join(folderWith({ 'a.amber': script, ...others }), `a.amber${label}`), { validation: {} });
const faultsOf = (script: string) => tryExpectations(new Script('a.amber', script)).map(({ fault }) => fault);
const shortNotesOf = ({ notes }) => notes.map((note) => note.replace(/^.*\//, ''));

const SCALE = `#!amber
SHADER compute scale GLSL
#version 450
layout(constant_id = 4) const int factor = 1;
layout(push_constant) uniform P { int step; };
layout(set = 1, binding = 2) buffer B { int v[]; };
void main() { v[gl_WorkGroupID.x] = v[gl_WorkGroupID.x] * factor + step; }
END
BUFFER data DATA_TYPE int32 SIZE 3 SERIES_FROM 10 INC_BY -20
BUFFER step DATA_TYPE int32 DATA 1 END
PIPELINE compute first
  ATTACH scale SPECIALIZE 4 AS int32 3
  BIND BUFFER data AS storage DESCRIPTOR_SET 1 BINDING 2
  BIND BUFFER step AS push_constant
END
RUN first 2 1 1
`;

describe('a dispatch', () => {
  test('gets its buffers, push constants, specialisation and workgroups', () => {
    expect(faultsOf(`${SCALE}EXPECT data IDX 0 EQ 31 -29 -30\nEXPECT data IDX 8 EQ -89`)).toEqual([
      undefined,
      'number 0 is -30, not EQ -89',
    ]);
  });

  test('is a seed of its own, on what the earlier ones left', () => {
    const script = `${SCALE}REPEAT 2\n  RUN first 1 1 1\nEND\n`;
    const shaders = read(script);
    expect(shaders.map(({ name }) => name)).toEqual(['a.scale.1', 'a.scale.2']);
    expect(requireReference(shaders[1]).describe()).toMatch(/\b283\b/);
    expect(requireReference(read(script, {}, '#scale.1')[0]).describe()).toMatch(/\b31\b/);
    expect(() => read(script, {}, '#other')).toThrow(/no such seed; give .*#scale\.1 or .*#scale\.2/);
  });

  test('gets structs, matrices, ranges and images as Amber lays them out', () => {
    const script = `#!amber
SHADER compute s GLSL
#version 450
struct S { float a; vec3 b; int c; };
layout(binding = 0) uniform U { S s; } u;
layout(binding = 1) uniform M { mat2 m; };
layout(binding = 2, rgba8ui) uniform uimage2D picture;
layout(binding = 3) buffer O { float o[]; };
void main() { o[0] = u.s.b.z + float(u.s.c); o[1] = m[1].y; o[2] = float(imageLoad(picture, ivec2(1, 0)).g); }
END
STRUCT S
  float a
  vec3<float> b
  int32 c
END
BUFFER u DATA_TYPE S STD140 DATA 1 2 3 4.5 -1 END
BUFFER m DATA_TYPE mat2x2<float> STD140 DATA 1 2 3 4 END
IMAGE picture FORMAT R8G8B8A8_UINT DIM_2D WIDTH 2 HEIGHT 1 DATA 1 2 3 4 5 6 7 0x08 END
BUFFER o DATA_TYPE float SIZE 67 FILL 9.0
PIPELINE compute p
  ATTACH s
  BIND BUFFER u AS uniform DESCRIPTOR_SET 0 BINDING 0
  BIND BUFFER m AS uniform DESCRIPTOR_SET 0 BINDING 1
  BIND BUFFER picture AS storage_image DESCRIPTOR_SET 0 BINDING 2
  BIND BUFFER o AS storage_dynamic DESCRIPTOR_SET 0 BINDING 3 \\
    OFFSET 256
END
RUN p 1 1 1
EXPECT o IDX 252 EQ 9.0 3.5 4.0 6.0`;
    expect(faultsOf(script)).toEqual([undefined]);
  });

  test('has its accesses clamped where the script asks for that', () => {
    const script = SCALE.replace(/^END\nRUN first 2/m, 'SHADER_OPTIMIZATION scale\n--graphics-robust-access\nEND\n$&')
      .replace(/v\[gl_WorkGroupID\.x\] = .*;/, 'v[step + 70] = 5;')
      .replace('first 2', 'first 1');
    expect(faultsOf(`${script}EXPECT data IDX 0 EQ 10 -10 5`)).toEqual([undefined]);
  });

  test('takes its shader and its data from files', () => {
    const [, source] = /GLSL\n([\s\S]*?)END\n/.exec(SCALE);
    const script = SCALE.replace(`\n${source}END`, ' FILE s/scale.comp').replace(/SERIES.*/, 'FILE TEXT data.txt');
    const [shader] = read(script, { 's/scale.comp': source, 'data.txt': '\ufeff100 200\r\n300' });
    expect(requireReference(shader).describe()).toMatch(/\b601\b/);
  });

  test('that is too large is named with its line', () =>
    expect(shortNotesOf(read(SCALE.replace('2 1 1', '4000 4000 1'))[0])).toEqual([
      expect.stringMatching(/^a\.amber:16: not used: .* invocations/),
    ]));
});

test('a draw gives vertices and a framebuffer, and what it cannot give is named with its line', () => {
  const [vertex, fragment] = read(`#!amber
SHADER vertex v GLSL
#version 450
layout(location = 0) in vec4 at; layout(location = 0) out vec4 shade;
void main() { gl_Position = at; shade = at; }
END
SHADER fragment f GLSL
#version 450
layout(location = 0) in vec4 shade; layout(location = 0) out vec4 colour;
void main() { colour = shade; }
END
BUFFER corners DATA_TYPE R8G8_SNORM DATA -127 127 0 0 127 127 END
BUFFER order DATA_TYPE uint32 DATA 2 0 END
BUFFER frame FORMAT B8G8R8A8_UNORM
PIPELINE graphics p
  ATTACH v
  ATTACH f
  VERTEX_DATA corners LOCATION 0
  INDEX_DATA order
  POLYGON_MODE line
  FRAMEBUFFER_SIZE 6 4
  BIND BUFFER frame AS color LOCATION 0
END
RUN p DRAW_ARRAY AS LINE_LIST INDEXED`);
  expect(vertex.overrides.attributes[0].values).toEqual([
    [1, 1, 0, 1],
    [-1, 1, 0, 1],
  ]);
  expect(requireReference(fragment).inputs.framebuffer).toEqual([6, 4]);
  expect(shortNotesOf(fragment)).toEqual([
    'a.amber:20: POLYGON_MODE is not used',
    expect.stringMatching(/^a\.amber:17: the varyings of f are derived/),
  ]);
});

test.each([
  ['[compute shader]', ':1: an AmberScript starts with #!amber'],
  ['#!amber\nBUFFER b DATA_TYPE int32 DATA 1 END', ': the script has no shader of its own'],
  ['#!amber\n\nSHADER compute k OPENCL-C\nkernel void k() {}\nEND', ':3: k is OpenCL C'],
  ['#!amber\nSHADER compute s GLSL\nvoid main() {}', ':2: this has no END'],
  ['#!amber\nSHADER compute s SPIRV-ASM\nOpCapability Shader\nOpNonsense\nEND', ': line 4: unknown instruction'],
  ['#!amber\nSHADER compute s SPIRV-HEX\n03 zz\nEND', ':2: zz is no byte'],
  ['#!amber\nSHADER compute s GLSL FILE lost.comp', /:2: .*lost\.comp: cannot read/],
  [SCALE.replace('+ step', '+ lost'), ":7: 'lost' : undeclared"],
  [SCALE.replace('DATA 1 END', 'DATA 1.5 END'), ':10: 1.5 is no integer'],
  [SCALE.replace('int32 SIZE', 'int33 SIZE'), ':9: there is no type or format int33'],
  [SCALE.replace('BUFFER step D', 'BUFFER data D'), ':10: data is declared twice'],
  [SCALE.replace('BUFFER step AS', 'BUFFER pace AS'), ':14: there is no buffer pace'],
  [SCALE.replace('  ATTACH', '  ATACH'), ':12: a pipeline has no command ATACH'],
  [SCALE.replace('RUN', 'WALK'), ':16: WALK is no command'],
  [SCALE.replace('2 1 1', '2 1'), ':16: expected a whole number'],
])('bad script %# is refused with its line', (script, message) => {
  let error: unknown;
  try {
    read(script);
  } catch (thrown) {
    error = thrown;
  }
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(typeof message === 'string' ? `a.amber${message}` : message);
});
