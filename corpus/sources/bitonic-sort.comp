#version 450
// Sorts four shared values with a network of compare-and-swap steps between barriers.
// build: 1.3 ssa
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Data { int values[4]; } data;

shared int tile[4];

void order(uint first, uint second, bool rising) {
  int a = tile[first & 3u];
  int b = tile[second & 3u];
  if ((a > b) == rising) {
    tile[first & 3u] = b;
    tile[second & 3u] = a;
  }
}

void main() {
  uint lane = gl_LocalInvocationID.x;
  tile[lane] = data.values[lane];
  barrier();
  for (uint span = 2u; span <= 4u; span <<= 1u) {
    for (uint gap = span >> 1u; gap > 0u; gap >>= 1u) {
      uint partner = lane ^ gap;
      if (partner > lane) order(lane, partner, (lane & span) == 0u);
      barrier();
    }
  }
  data.values[lane] = tile[lane];
}
