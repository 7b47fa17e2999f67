#version 450
// Walks a sequence whose shape comes from specialisation constants.
// build: 1.3
layout(local_size_x = 1) in;
layout(constant_id = 0) const int STEPS = 4;
layout(constant_id = 1) const bool HALVE = true;
layout(constant_id = 2) const float GAIN = 1.5;
layout(constant_id = 3) const uint SHIFT = 1u;
const int LIMIT = STEPS * 2 + 1;
const uint MASK = (4u << SHIFT) - 1u;
layout(set = 0, binding = 0) buffer Data { int start; int steps; float level; } data;

int advance(int v) {
  if (HALVE && (v & 1) == 0) return v / 2;
  return v * 3 + 1;
}

void main() {
  int v = int(uint(data.start) & MASK) + 1;
  int taken = 0;
  float level = 0.0;
  for (; taken < LIMIT; taken++) {
    if (v == 1) break;
    v = advance(v);
    if (v > STEPS) continue;
    level += GAIN;
  }
  data.steps = taken;
  data.level = level;
}
