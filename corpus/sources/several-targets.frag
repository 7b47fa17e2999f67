#version 450
// Writes float, signed and unsigned outputs, piece by piece and more than once.
// build: 1.2 ssa
layout(location = 0) flat in ivec2 material;
layout(location = 0) out vec4 colour;
layout(location = 1) out ivec2 offsets;
layout(location = 2) out uint tag;

void classify(ivec2 cell, int kind, out uint label, inout vec4 tone) {
  label = uint(cell.x ^ cell.y) & 7u;
  if (label > 4u) {
    tone.ga = vec2(0.75, 0.5);
    return;
  }
  label += uint(kind & 3) << 4u;
  tone[kind & 3] *= 0.5;
}

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy);
  colour = vec4(1.0, 0.5, 0.25, 1.0);
  offsets = cell - (material & 15);
  classify(cell, material.x + cell.y, tag, colour);
  if (offsets.x < 0) offsets.y = -offsets.y;
  tag += uint(offsets.y & 1) << 8u;
}
