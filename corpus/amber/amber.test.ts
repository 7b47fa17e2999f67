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

  const withImage = (declaration, image, binding, code, expectations) => `#!amber
SHADER compute s GLSL
#version 450
layout(binding = 0${declaration} picture; layout(binding = 1) buffer O { float o[]; };
void main() { ${code} }
END
IMAGE picture FORMAT ${image}
SAMPLER plain
BUFFER o DATA_TYPE float SIZE 2 FILL 0
PIPELINE compute p
  ATTACH s
  BIND BUFFER picture AS ${binding}
  BIND BUFFER o AS storage DESCRIPTOR_SET 0 BINDING 1
END
RUN p 1 1 1
${expectations}`;
  const STORED = 'storage_image DESCRIPTOR_SET 0 BINDING 0';

  test('gets mip levels, each filled from the start of the buffer', () => {
    const script = withImage(
      ') uniform sampler2D',
      'R32_SFLOAT MIP_LEVELS 4 DIM_2D WIDTH 16 HEIGHT 16 SERIES_FROM 0.0 INC_BY 1.0',
      'combined_image_sampler SAMPLER plain DESCRIPTOR_SET 0 BINDING 0 BASE_MIP_LEVEL 1',
      'o[0] = texelFetch(picture, ivec2(1, 2), 1).r; o[1] = textureQueryLevels(picture);',
      'EXPECT o IDX 0 EQ 9.0 3.0',
    );
    expect(faultsOf(script)).toEqual([undefined]);
    // Its sampler stops at the second level.
    expect(shortNotesOf(read(script)[0])).toEqual([expect.stringMatching(/^a\.amber:8: .*no such sampler/)]);
  });

  test('reads and writes packed texels', () => {
    const script = withImage(
      ', r11f_g11f_b10f) uniform image2D',
      'B10G11R11_UFLOAT_PACK32 DIM_2D WIDTH 1 HEIGHT 1 DATA 0x800003c0 END',
      STORED,
      'vec4 c = imageLoad(picture, ivec2(0)); o[0] = c.r; o[1] = c.b; imageStore(picture, ivec2(0), c.grga);',
      `EXPECT o IDX 0 EQ 1.0 2.0\nEXPECT picture IDX 0 EQ ${0x3c0 << 11}`,
    );
    expect(faultsOf(script)).toEqual([undefined, undefined]);
  });

  test('gets the samples of an image', () => {
    const image = 'R8G8B8A8_UNORM SAMPLES 2 DIM_2D WIDTH 1 HEIGHT 1';
    const code = 'o[0] = imageSamples(picture);';
    expect(faultsOf(withImage(', rgba8) uniform image2DMS', image, STORED, code, 'EXPECT o IDX 0 EQ 2.0'))).toEqual([
      undefined,
    ]);
  });

  test('writes channels in the order of their format', () => {
    const script = withImage(
      ') writeonly uniform image2D',
      'B8G8R8A8_UNORM DIM_2D WIDTH 2 HEIGHT 1',
      STORED,
      'imageStore(picture, ivec2(1, 0), vec4(1, 0, 0, 1));',
      'EXPECT picture IDX 4 EQ 0 0 255 255\nEXPECT picture IDX 1 0 SIZE 1 1 EQ_RGB 255 0 0\nEXPECT picture IDX 0 0 SIZE 2 1 EQ_RGBA 255 0 0 255',
    );
    expect(faultsOf(script)).toEqual([undefined, undefined, 'the texel at 0, 0 is 0 0 0 0, not 255 0 0 255']);
  });

  test('that is too large for a seed still leaves its results, unless it takes too many steps', () => {
    const script = SCALE.replace(/v\[gl_WorkGroupID\.x\] = .*;/, 'v[0] = int(gl_NumWorkGroups.z);');
    expect(faultsOf(`${script.replace('2 1 1', '1 1 70')}EXPECT data IDX 0 EQ 70`)).toEqual([undefined]);
    expect(faultsOf(`${script.replace('2 1 1', '65535 65535 9')}EXPECT data IDX 0 EQ 9`)).toEqual([
      expect.stringMatching(/takes more than \d+ steps/),
    ]);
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

const FRAGMENT = 'SHADER fragment f GLSL\n#version 450\nvoid main() {}\nEND';

test("tessellation shaders get the script's patches through the stages before them", () => {
  const [control, evaluation] = read(`#!amber
SHADER vertex v PASSTHROUGH
SHADER tessellation_control c GLSL
#version 450
layout(vertices = 1) out; layout(location = 0) patch out int n; layout(constant_id = 0) const int k = 1;
layout(binding = 0) uniform U { int u; };
void main() { gl_out[gl_InvocationID].gl_Position = gl_in[1].gl_Position; n = k * u + gl_PrimitiveID; }
END
SHADER tessellation_evaluation e GLSL
#version 450
layout(quads) in; layout(location = 0) patch in int n;
void main() { gl_Position = gl_in[0].gl_Position * n; }
END
${FRAGMENT}
BUFFER corners DATA_TYPE float DATA 1 2 3 4 5 END
BUFFER u DATA_TYPE int32 DATA 10 END
PIPELINE graphics p
  ATTACH e
  ATTACH c SPECIALIZE 0 AS int32 7
  ATTACH v
  ATTACH f
  PATCH_CONTROL_POINTS 2
  VERTEX_DATA corners LOCATION 0
  BIND BUFFER u AS uniform DESCRIPTOR_SET 0 BINDING 0
END
RUN p DRAW_ARRAY AS PATCH_LIST`);
  expect(control.overrides).toMatchObject({ patchSize: 2, vertexCount: 4, specConstants: [{ id: 0, value: 7 }] });
  expect(control.notes).toEqual([]);
  const { attributes, namedInputs } = requireReference(evaluation).inputs;
  expect(attributes[0].values).toEqual([[70], [71]]);
  expect(namedInputs.find(({ name }) => name === 'Position').values.map(([x]) => x)).toEqual([2, 4]);
});

test('a geometry shader gets the triangles of a strip, from packed vertices', () => {
  const script = `#!amber
SHADER vertex v GLSL
#version 450
layout(location = 0) in ivec4 at; layout(location = 0) out ivec2 n;
void main() { n = ivec2(at.x + at.w, gl_VertexIndex + 10 * gl_InstanceIndex); }
END
SHADER geometry g GLSL
#version 450
layout(triangles) in; layout(points, max_vertices = 1) out; layout(location = 0) in ivec2 n[];
void main() { gl_Position = vec4(n[0], n[1]); EmitVertex(); }
END
${FRAGMENT}
BUFFER corners DATA_TYPE A2B10G10R10_SINT_PACK32 DATA 0 0x3ff 0xc0000007 20 30 END
BUFFER order DATA_TYPE uint32 DATA 3 2 1 0 END
PIPELINE graphics p
  ATTACH v
  ATTACH g
  ATTACH f
  VERTEX_DATA corners LOCATION 0
  INDEX_DATA order
END
RUN p DRAW_ARRAY AS TRIANGLE_STRIP START_IDX 1 START_INSTANCE 2`;
  const given = (text) => read(text)[1].overrides.attributes[0].values.join(' ');
  expect(given(script)).toBe('-1,21 6,22 20,23 6,22 30,24 20,23');
  expect(given(`${script} INDEXED`)).toMatch(/^30,\d+ 20,\d+ 6,\d+$/);
  expect(shortNotesOf(read(script.replace('TRIANGLE_STRIP', 'LINE_LIST'))[1])).toEqual([
    expect.stringMatching(/^a\.amber:20: the vertices of g are derived/),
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
