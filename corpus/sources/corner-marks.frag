#version 450
// Marks corners through a switch and nested scopes, built with full debug information and without calls.
// build: 1.3 debug
layout(location = 0) out vec4 colour;

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
  float weights[2] = float[](0.25, 0.5);
  switch (cell.x + cell.y) {
    case 0:
      discard;
    case 3: {
      float held = weights[0];
      weights[cell.x & 1] += held;
      break;
    }
  }
  colour = vec4(weights[0], weights[1], float(cell.y) * 0.25, 1.0);
}
