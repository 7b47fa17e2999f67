#version 450
// Two generations of a cellular automaton on a ring in shared memory.
// build: 1.6 opt
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) buffer Data { uint cells[8]; } data;
layout(set = 0, binding = 1) uniform Known {
  uint rule;        // known: 110
  uint generations; // known: 2
} known;

shared bool alive[2][8];

uint pattern(uint side, uint lane) {
  uint bits = 0u;
  for (uint offset = 7u; offset <= 9u; offset++) bits = bits * 2u + uint(alive[side][(lane + offset) & 7u]);
  return bits;
}

void main() {
  uint lane = gl_LocalInvocationIndex;
  uint history = data.cells[lane] & 1u;
  alive[0][lane] = history == 1u;
  for (uint turn = 0u; turn < min(known.generations, 3u); turn++) {
    barrier();
    uint bits = pattern(turn & 1u, lane);
    alive[~turn & 1u][lane] = ((known.rule >> bits) & 1u) == 1u;
    history = history * 8u + bits;
  }
  data.cells[lane] = history;
}
