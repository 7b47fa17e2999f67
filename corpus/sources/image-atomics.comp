#version 450
// Counts into an integer image with atomics that commute.
// build: 1.3 ssa
layout(local_size_x = 4) in;
layout(set = 0, binding = 0, r32ui) uniform uimage2D counts;
layout(set = 0, binding = 1) readonly buffer Points { ivec2 points[4]; } source;

ivec2 wrap(ivec2 point, ivec2 size) {
  return (point & 255) % max(size, 1);
}

void main() {
  uint lane = gl_LocalInvocationIndex;
  ivec2 size = imageSize(counts);
  for (int turn = 0; turn <= int(lane & 1u); turn++) {
    imageAtomicAdd(counts, wrap(source.points[lane] + turn, size), lane + 1u);
  }
}
