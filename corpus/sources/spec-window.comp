#version 450
// A sliding window whose array length and workgroup size are specialisation constants.
// build: 1.3 ssa
layout(local_size_x = 2, local_size_x_id = 0) in;
layout(constant_id = 1) const int WIDTH = 3;
layout(constant_id = 2) const bool SIGNED = true;
const int SLOTS = WIDTH + 1;
const ivec2 WEIGHTS = ivec2(WIDTH, SIGNED ? -1 : 1);
layout(set = 0, binding = 0) readonly buffer Source { int values[8]; } source;
layout(set = 0, binding = 1) writeonly buffer Result { int sums[]; } result;

int weigh(int value, int position) {
  return value * WEIGHTS[position & 1] + position;
}

void main() {
  int lane = int(gl_GlobalInvocationID.x);
  int window[SLOTS];
  for (int i = 0; i < SLOTS; i++) window[i] = source.values[(lane + i) & 7] & 4095;
  int sum = 0;
  for (int i = SLOTS - 1; i >= 0; i--) sum = sum * 2 + weigh(window[i], i);
  if (lane < result.sums.length()) result.sums[lane] = sum + int(gl_WorkGroupSize.x);
}
