#version 450
// Reads one storage image and writes the differences between neighbours to another.
// build: 1.0
layout(local_size_x = 2, local_size_y = 2) in;
layout(set = 0, binding = 0, rgba32f) readonly uniform image2D source;
layout(set = 0, binding = 1, rgba32f) writeonly uniform image2D edges;

vec4 texel(ivec2 at) {
  return imageLoad(source, clamp(at, ivec2(0), imageSize(source) - 1));
}

vec4 contrast(vec4 centre, vec4 a, vec4 b) {
  return max(centre, a) * 2.0 + min(centre, b);
}

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(at, imageSize(edges)))) return;
  imageStore(edges, at, contrast(texel(at), texel(at + ivec2(1, 0)), texel(at - ivec2(0, 1))));
}
