#version 450
// Discards pixels from functions, from a loop and from main.
// build: 1.0
// build: 1.0 ssa
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) uniform Known {
  vec2 edge; // known: 1.0 2.0
  int limit; // known: 3
} known;

float keep(vec2 p) {
  if (all(lessThan(p, known.edge))) discard;
  return p.x > p.y ? 1.0 : 0.5;
}

void punch(ivec3 cell) {
  int i = 0;
  do {
    if (any(equal(cell, ivec3(i * 5 + 2)))) discard;
    i++;
  } while (i < known.limit);
}

void main() {
  vec2 p = floor(gl_FragCoord.xy);
  float weight = keep(p);
  punch(ivec3(p, 1));
  bvec4 bright = greaterThan(vec4(p, p.yx), vec4(8.0, 8.0, 2.0, 1.0));
  if (!any(bright)) discard;
  colour = vec4(weight, all(bright) ? 1.0 : 0.0, 0.0, 1.0);
}
