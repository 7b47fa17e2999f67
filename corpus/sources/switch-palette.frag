#version 450
// Picks a colour through a switch whose cases fall through.
// build: 1.0
// build: 1.0 ssa
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) uniform Known {
  uint mask;  // known: 7
  uint one;   // known: 1
  int two;    // known: 2
  vec2 range; // known: 0.0 1.0
} known;

vec3 palette(uint slot, bool dim) {
  vec3 tone = vec3(0.0);
  switch (slot) {
    case 0u:
      tone.r = 1.0;
    case 1u:
      tone.g += 0.5;
      break;
    case 2u:
    case 3u:
      return vec3(0.25, 0.5, 1.0);
    case 5u:
      tone.b = dim ? 0.25 : 0.75;
    default:
      tone.r += 0.125;
  }
  return dim ? tone * 0.5 : tone;
}

void main() {
  uint slot = uint(gl_FragCoord.x) & known.mask;
  bool dim = (int(gl_FragCoord.y) % 2) == 1;
  vec3 tone = palette(slot, dim) + palette((slot + 1u) & 7u, false);
  colour = vec4(clamp(tone, known.range.x, known.range.y), true ? 1.0 : 0.0);
}
