#version 450
// build: 1.3
// Arrays of buffers, indexed by constants and by a uniform value.
layout(local_size_x = 2) in;
layout(set = 0, binding = 0) uniform Choice { uint bank; } choice;
layout(set = 1, binding = 0) uniform Weights { uvec4 row[2]; } weights[2];
layout(set = 2, binding = 0, std430) coherent buffer Bank { uint cell[4]; } banks[3];

uint weigh(uint value, uint lane) {
  return value * weights[0].row[lane].x + weights[1].row[lane].y;
}

void main() {
  uint lane = gl_LocalInvocationID.x;
  uint first = banks[0].cell[lane];
  uint chosen = banks[choice.bank % 2u].cell[lane + 2u];
  banks[2].cell[lane] = weigh(first, lane);
  banks[2].cell[lane + 2u] = chosen > first ? chosen - first : weigh(chosen, 1u - lane);
}
