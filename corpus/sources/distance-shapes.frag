#version 450
// Smooth distances to a disc and a box.
// build: 1.3 ssa
layout(location = 0) out vec4 colour;

struct Shape { vec2 centre; float size; };

float disc(Shape shape, vec2 p) {
  return distance(p, shape.centre) + shape.size;
}

float box(Shape shape, vec2 p) {
  return length(max(abs(p - shape.centre), shape.size));
}

void main() {
  vec2 p = gl_FragCoord.xy * 0.125;
  float near = min(disc(Shape(vec2(0.5), 0.25), p), box(Shape(vec2(1.25, 1.0), 0.5), p));
  if (gl_FragCoord.x > 6.0) near *= 0.5;
  colour = vec4(near, smoothstep(0.0, 4.0, near + 1.0), 0.5, 1.0);
}
