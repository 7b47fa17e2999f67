#version 450
// Fine derivatives of a stepped height, and coarse ones of a plane, on which all ways of taking them agree.
// build: 1.0 ssa
layout(location = 0) out vec4 colour;

float terrace(vec2 p, float rise) {
  return floor(p.x * 0.25 + 0.3125) * rise + p.y * p.y * 0.0625;
}

vec2 slope(float height) {
  return vec2(dFdxFine(height), dFdyFine(height));
}

void main() {
  vec2 p = floor(gl_FragCoord.xy);
  float height = terrace(p, 0.5);
  vec2 steep = slope(height);
  float plane = p.x * 0.5 - p.y * 0.25;
  float width = fwidth(plane) + dFdxCoarse(plane) + dFdy(plane);
  if (steep.x > 0.25) width += 1.0;
  colour = vec4(steep, width, fwidthFine(height));
}
