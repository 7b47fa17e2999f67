#version 450
// Tracks the span of a few values in a struct, built with full debug information.
// It has no calls, because SwiftShader crashes on any call in such a module.
// build: 1.6 debug
layout(local_size_x = 2) in;
layout(set = 0, binding = 0) buffer Data { int values[4]; int spans[2]; } data;

struct Span { int low; int high; };

void main() {
  uint lane = gl_LocalInvocationIndex;
  Span span = Span(0, 1);
  int widened = 0;
  for (uint i = lane; i < 4u; i++) {
    int value = (data.values[i] & 63) - 8;
    if (value >= span.low && value <= span.high) continue;
    span = Span(min(span.low, value), max(span.high, value));
    widened++;
  }
  data.spans[lane] = (span.high - span.low) * 8 + widened;
}
