#version 450
// Chains of small if/else diamonds and ternaries over scalars and vectors.
// build: 1.3
// build: 1.3 ssa
layout(location = 0) out vec4 colour;

float bias = 0.25;

int grade(int v) {
  if (v < 2) return 0;
  if (v <= 5) return 1;
  return v >= 12 ? 3 : 2;
}

void main() {
  int x = int(gl_FragCoord.x) & 15;
  uint y = uint(gl_FragCoord.y) & 15u;
  vec3 tone;
  ivec2 pair = ivec2(x, 1);
  float gain = 1.0;
  bool seen = false;
  if (x > 7) {
    tone = vec3(1.0, 0.0, 0.5);
    pair.y = x - 7;
  } else {
    tone = vec3(0.0, 1.0, 0.25);
    gain = 2.0;
  }
  if (y < 4u) {
    bias += 0.25;
    seen = true;
  }
  if (y != 9u && grade(x) == 2) {
    tone.z = seen ? gain : bias;
  } else if (y >= 12u || seen) {
    pair = pair.yx * 2;
  }
  colour = vec4(tone * gain, float(pair.x - pair.y) * bias);
}
