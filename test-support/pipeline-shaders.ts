// A shader for each stage of Vulkan's pipelines, with inputs and outputs that are awkward to match.
import { compileGlsl } from './drivers.ts';

const MESH = '#extension GL_EXT_mesh_shader : require\n';
const RAYS = '#extension GL_EXT_ray_tracing : require\n';
const PAYLOAD = 'struct Payload { vec3 colour; bool hit; uint counts[40]; };';
const BLOCK = 'Block { vec3 normal; flat ivec2 cell; mat2 turn; }';

const SOURCES = {
  comp: `layout(local_size_x_id = 0) in; layout(push_constant) uniform P { uint step; };
    layout(set = 2, binding = 3) buffer B { uint n[]; };
    void main() { n[gl_LocalInvocationIndex] += step; }`,
  vert: `layout(location = 0) in vec4 place; layout(location = 2) in uvec2 cell;
    layout(location = 1) out ${BLOCK} next; layout(location = 0, component = 2) out float depth;
    void main() { gl_Position = place; next.cell = ivec2(cell); depth = place.z; gl_ClipDistance[1] = place.x; }`,
  tesc: `layout(vertices = 4) out; layout(location = 0) in ${BLOCK} last[];
    layout(location = 0) out double weight[]; layout(location = 3) patch out vec2 middle[2];
    void main() {
      weight[gl_InvocationID] = last[1].normal.x + gl_in[0].gl_Position.x;
      middle[1] = last[0].turn[1]; gl_TessLevelOuter[0] = 2.0;
    }`,
  tese: `layout(quads, fractional_odd_spacing, cw) in; layout(location = 0) in ${BLOCK} last[];
    layout(location = 5) patch in uvec3 tint; layout(location = 0) out uint mask;
    void main() { gl_Position = gl_in[2].gl_Position * last[1].normal.x * gl_TessCoord.x; mask = tint.y; }`,
  geom: `layout(lines_adjacency, invocations = 2) in; layout(triangle_strip, max_vertices = 3) out;
    layout(location = 0) in ${BLOCK} last[]; layout(location = 2) out dvec3 wide;
    void main() { gl_Position = gl_in[3].gl_Position; wide = last[2].normal; gl_Layer = 1; EmitVertex(); }`,
  frag: `layout(location = 1) in ${BLOCK} last; layout(location = 2) out ivec4 colour;
    layout(input_attachment_index = 1, binding = 0) uniform isubpassInput before;
    layout(binding = 1) uniform sampler2D pictures[3];
    void main() { colour = subpassLoad(before) + last.cell.x; gl_FragDepth = texture(pictures[2], last.normal.xy).x; }`,
  task: `${MESH}${PAYLOAD} taskPayloadSharedEXT Payload payload;
    void main() { payload.counts[1] = gl_WorkGroupID.x; EmitMeshTasksEXT(2, 1, 1); }`,
  mesh: `${MESH}${PAYLOAD} taskPayloadSharedEXT Payload payload; layout(lines, max_vertices = 2, max_primitives = 1) out;
    layout(location = 0) out vec3 colour[]; layout(location = 1) perprimitiveEXT out uint count[];
    void main() {
      SetMeshOutputsEXT(2, 1); gl_PrimitiveLineIndicesEXT[0] = uvec2(0, 1);
      gl_MeshVerticesEXT[1].gl_Position = vec4(1); colour[0] = payload.colour; count[0] = payload.counts[1];
    }`,
  rgen: `${RAYS}layout(binding = 0) uniform accelerationStructureEXT scene; layout(location = 0) rayPayloadEXT float seen;
    void main() { traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0.0, vec3(1), 9.0, 0); }`,
  rahit: `${RAYS}${PAYLOAD} layout(location = 0) rayPayloadInEXT Payload payload;
    void main() { if (payload.hit) ignoreIntersectionEXT; }`,
  rchit: `${RAYS}${PAYLOAD} layout(location = 0) rayPayloadInEXT Payload payload; hitAttributeEXT vec2 where;
    void main() { payload.colour.xy = where; }`,
  rmiss: `${RAYS}void main() {}`,
  rint: `${RAYS}hitAttributeEXT vec2 where; void main() { where = vec2(1); reportIntersectionEXT(1.0, 0); }`,
  rcall: `${RAYS}layout(location = 0) callableDataInEXT vec2 data; void main() { data = data.yx; }`,
};

/** As glslang names them. */
export type StageName = keyof typeof SOURCES;
export const STAGE_NAMES = Object.keys(SOURCES) as StageName[];

const compiled = new Map<StageName, Uint32Array>();

export function shaderOfStage(name: StageName): Uint32Array {
  if (!compiled.has(name)) compiled.set(name, compileGlsl(`shader.${name}`, SOURCES[name]).words);
  return compiled.get(name) as Uint32Array;
}
