#version 450
// An escape-time fractal in fixed point.
// build: 1.0 opt
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) uniform Known {
  int limit;    // known: 5
  ivec2 centre; // known: 10 7
} known;

ivec2 square(ivec2 z) {
  return ivec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) >> 6;
}

int escape(ivec2 c, out ivec2 last) {
  last = c;
  for (int turn = 0; turn < min(known.limit, 6); turn++) {
    if (abs(last.x) + abs(last.y) > 160) return turn;
    last = square(last) + c;
  }
  return -1;
}

void main() {
  ivec2 last;
  int turns = escape(((ivec2(gl_FragCoord.xy) & 15) - known.centre) * 11, last);
  colour = turns < 0 ? vec4(vec2(last & 63) / 64.0, 0.0, 1.0) : vec4(0.25, 0.5, float(turns) / 8.0, 1.0);
}
