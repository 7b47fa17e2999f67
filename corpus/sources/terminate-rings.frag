#version 450
// Terminates invocations from a switch in a loop and from a callee.
// build: 1.6 ssa
#extension GL_EXT_terminate_invocation : require
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) uniform Known {
  int rounds; // known: 3
  float one;  // known: 1.0
} known;

int ring(ivec2 cell, int centre) {
  ivec2 gap = abs(cell - centre);
  if (gap.x + gap.y == 0) terminateInvocation;
  return max(gap.x, gap.y);
}

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy) & 15;
  vec3 tone = vec3(0.125);
  for (int i = 0; i < min(known.rounds, 3); i++) {
    switch (ring(cell, 2 + i * 2)) {
      case 5:
        if (i == 1) terminateInvocation;
      case 1:
        tone[i] += 0.5;
        continue;
      case 2:
        tone = tone.gbr;
        break;
    }
    tone.b += 0.0625;
  }
  colour = vec4(tone, known.one);
}
