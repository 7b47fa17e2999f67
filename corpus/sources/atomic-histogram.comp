#version 450
// Fills a histogram with order-independent atomic operations.
// build: 1.0
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Bins { uint bins[4]; int highest; uint seen; } result;
layout(set = 0, binding = 1) readonly buffer Samples { int values[]; } samples;
layout(set = 0, binding = 2) uniform Known {
  int perLane; // known: 2
  int zero;    // known: 0
} known;

shared uint tally;

void record(int value, uint weight) {
  uint bin = uint(value) & 3u;
  atomicAdd(result.bins[bin], weight);
  atomicMax(result.highest, value);
  atomicOr(result.seen, 1u << bin);
}

void main() {
  int lane = int(gl_LocalInvocationIndex);
  if (lane == 0) tally = 0u;
  barrier();
  for (int i = known.zero; i < known.perLane; i++) {
    int at = lane * 2 + i;
    if (at >= samples.values.length()) break;
    record(samples.values[at], 1u);
    atomicAdd(tally, 1u);
  }
  barrier();
  if (lane == 0) atomicOr(result.seen, tally << 8u);
}
