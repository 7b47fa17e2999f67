#version 450
// A prefix sum over shared memory with barriers.
// build: 1.3
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) buffer Data { uint source[8]; uint sums[8]; } data;
layout(set = 0, binding = 1) uniform Known {
  uint zero;  // known: 0
  uint one;   // known: 1
  uint width; // known: 8
} known;

shared uint tile[8];

uint behind(uint lane, uint stride) {
  if (lane < stride) return known.zero;
  return tile[lane - stride];
}

void main() {
  uint lane = gl_LocalInvocationID.x;
  tile[lane] = data.source[lane] & 255u;
  for (uint stride = 1u; stride < known.width; stride *= 2u) {
    barrier();
    uint extra = behind(lane, stride);
    barrier();
    tile[lane] += extra;
  }
  memoryBarrierShared();
  barrier();
  if (gl_WorkGroupID.x == 0u) data.sums[lane] = tile[lane] * known.one;
}
