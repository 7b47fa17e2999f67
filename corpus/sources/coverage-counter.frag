#version 450
// Fragments that count themselves in a storage buffer, before and after a discard.
// build: 1.3 opt
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) buffer Counts { uint started; uint columns[4]; } counts;

uint weight(uvec2 cell) {
  uint sum = 1u;
  for (uint bits = (cell.x ^ cell.y) & 7u; bits != 0u; bits &= bits - 1u) sum += bits;
  return sum;
}

void main() {
  uvec2 cell = uvec2(gl_FragCoord.xy);
  uint amount = weight(cell);
  atomicAdd(counts.started, amount);
  if (amount == 5u) discard;
  atomicXor(counts.columns[cell.x & 3u], amount << (cell.y & 15u));
  colour = vec4(float(amount) / 32.0, 0.5, 0.0, 1.0);
}
