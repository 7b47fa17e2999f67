#version 450
// Uses every linear algebra instruction once or more.
// build: 1.3
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 1) uniform Known {
  mat2 turn;   // known: 0.0 1.0 2.0 0.5
  float scale; // known: 2.0
} known;

mat2x3 widen(vec3 column, vec2 row) {
  return outerProduct(column, row) * 0.5;
}

void main() {
  vec2 p = floor(gl_FragCoord.xy) / 64.0;
  vec3 q = vec3(p, 1.0) * known.scale;
  mat2x3 wide = widen(q, p);
  mat3x2 tall = transpose(wide);
  mat2 square = tall * wide;
  mat2 turned = known.turn * square;
  vec2 left = p * turned;
  vec3 right = wide * left;
  vec2 back = q * wide;
  mat2 twice = transpose(turned) * 2.0;
  vec2 last = twice * back;
  float shade = dot(right, q) + dot(last, p);
  vec4 blend = vec4(right, shade) * 0.25;
  colour = vec4(fract(blend.xyz), min(dot(blend, vec4(1.0, 0.0, 0.5, 2.0)), 1.0));
}
