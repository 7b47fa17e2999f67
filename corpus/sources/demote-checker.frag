#version 450
// Demotes some pixels to helpers, whose values their neighbours' derivatives still need.
// build: 1.6
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) out vec4 colour;

void thin(ivec2 cell, int period) {
  if (((cell.x + cell.y * 2) & period) == period) demote;
}

float height(ivec2 cell) {
  return float((cell.x * cell.x + cell.y * 3) & 31) * 0.125;
}

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy);
  thin(cell, 3);
  float level = height(cell);
  for (int i = 0; i < 2; i++) {
    thin(cell.yx + i, 7);
    level += 0.25;
  }
  colour = vec4(level, dFdxFine(level), dFdyFine(level), helperInvocationEXT() ? 0.0 : 1.0);
}
