#version 450
// Boolean logic whose operands have side effects, and selections by boolean vectors.
// build: 1.4 ssa
layout(location = 0) out vec4 colour;

int calls = 0;

bool probe(int value, int bit) {
  calls = calls * 2 + 1 + bit;
  return ((value >> (bit & 7)) & 1) == 1;
}

bvec3 differ(bvec3 a, bool b) {
  return notEqual(a, bvec3(b, !b, true));
}

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy);
  bool first = probe(cell.x, 0) && (probe(cell.y, 1) || !probe(cell.x, 2));
  bool second = probe(cell.y, 0) ^^ (first || probe(cell.x, 1));
  bvec3 mask = differ(bvec3(first, second, first == second), cell.x > cell.y);
  vec3 tone = mix(vec3(0.125, 0.25, 0.375), vec3(1.0, 0.75, 0.5), mask);
  colour = vec4(all(not(mask)) ? tone.zyx : tone, float(calls) / 128.0);
}
