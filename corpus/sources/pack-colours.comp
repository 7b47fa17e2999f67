#version 450
// Packs and unpacks normalised and half-precision values.
// build: 1.2 ssa
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint colour; ivec2 steps; uvec4 words; vec4 parts; } data;

uint swapChannels(uint colour, bool opaque) {
  vec4 channels = unpackUnorm4x8(colour).bgra;
  if (opaque) channels.a = 1.0;
  return packUnorm4x8(channels);
}

vec2 quarters(ivec2 steps) {
  return vec2((steps & 31) - 16) * 0.25;
}

void main() {
  vec2 exact = quarters(data.steps);
  uint halves = packHalf2x16(exact);
  uint signs = packSnorm2x16(sign(exact));
  data.words = uvec4(swapChannels(data.colour, exact.x > 0.0), halves, signs, floatBitsToUint(exact.y + 8.0));
  data.parts = vec4(unpackHalf2x16(halves ^ 0x8000u).yx, unpackSnorm4x8(data.colour).xy);
}
