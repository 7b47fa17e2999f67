#version 450
// Fetches, gathers and measures textures, float and integer.
// build: 1.1
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) uniform sampler2D picture;
layout(set = 0, binding = 1) uniform usampler2D palette;

ivec2 inside(ivec2 cell, ivec2 size) {
  return (cell & 255) % max(size, 1);
}

vec4 corners(ivec2 cell) {
  vec2 size = vec2(textureSize(picture, 0));
  return textureGather(picture, (vec2(cell) + 1.0) / size, 1);
}

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy);
  uvec4 entry = texelFetch(palette, inside(cell, textureSize(palette, 0)), 0);
  ivec2 moved = inside(cell + ivec2(entry.xy & 3u), textureSize(picture, 0));
  vec4 texel = texelFetch(picture, moved, 0);
  colour = (entry.z & 1u) == 0u ? texel : texel * 0.5 + corners(moved);
}
