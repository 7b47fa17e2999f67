#version 450
// Decodes integer attributes and looks offsets up in a uniform array.
// build: 1.6 opt
layout(location = 0) in uvec2 code;
layout(location = 1) in int layer;
layout(location = 0) out vec4 tints[2];
layout(location = 2) flat out uint parity;
layout(set = 0, binding = 0) uniform Layers { vec4 offsets[4]; } layers;

vec4 nibbles(uint word) {
  return vec4((uvec4(word) >> uvec4(0u, 4u, 8u, 12u)) & 15u) * 0.0625;
}

void main() {
  parity = 0u;
  for (int i = 0; i < 2; i++) {
    tints[i] = nibbles(code[i] * 2749u);
    if ((bitCount(code[i]) & 1) == 1) parity |= 1u << i;
  }
  gl_Position = layers.offsets[layer & 3] + (parity == 3u ? tints[0] : tints[1].wzyx);
}
