#version 450
// A nearly straight-line shader with few types, so that most types are absent.
// build: 1.3
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 colour;

float soften(float v) {
  float square = v * v;
  return square * 0.5 + v * 0.5;
}

vec4 lift(vec4 v, float amount) {
  vec4 raised = v + vec4(amount);
  return raised * 0.5;
}

void main() {
  float level = soften(shade.x) - soften(shade.w);
  vec4 lifted = lift(shade, level);
  colour = lifted.wzyx;
}
