#version 450
// Passes many values by copy and by pointer through a chain of functions.
// build: 1.0
// build: 1.0 ssa
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { ivec4 seed; vec4 result; } data;
layout(set = 0, binding = 1) uniform Known {
  ivec2 steps; // known: 1 2
  float zero;  // known: 0.0
  float two;   // known: 2.0
} known;

struct Span { int low; int high; };

float weigh(const int a, const float b, const vec2 c, const bool negate, const uint d, const Span e) {
  float sum = float(a + e.high - e.low) * b + c.x - c.y + float(d);
  return negate ? -sum : sum;
}

void split(const int v, out int low, out int high, inout uint calls) {
  low = v & 15;
  high = (v >> 4) & 15;
  calls += 1u;
}

vec2 both(const float x, const float y) {
  return vec2(x + y, x - y);
}

void main() {
  Span span;
  uint calls = 0u;
  split(data.seed.x, span.low, span.high, calls);
  float first = weigh(known.steps.x, known.two, both(1.0, 2.0), false, calls, span);
  split(data.seed.y, span.high, span.low, calls);
  float second = weigh(2, 0.5, both(first, known.zero), span.low > 1, calls, span);
  data.result = vec4(both(first, second), 0.0, 1.0);
}
