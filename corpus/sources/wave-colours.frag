#version 450
// Transcendental functions, each well inside its domain.
// build: 1.0
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) uniform Known {
  float gamma; // known: 2.0
  float depth; // known: 0.5
} known;

float wave(float phase, float depth) {
  return 2.0 + depth * sin(clamp(phase, -3.0, 3.0)) + 0.25 * cos(clamp(phase, -3.0, 3.0));
}

vec3 expose(vec3 light, float gamma) {
  return pow(abs(light) + 0.5, vec3(clamp(gamma, 0.5, 3.0))) * inversesqrt(dot(light, light) + 1.0);
}

void main() {
  vec2 p = vec2(ivec2(gl_FragCoord.xy) & 15) * 0.125 + 0.25;
  vec3 light = vec3(wave(p.x, known.depth), exp2(p.y) + log(p.x + 2.0), sqrt(p.x + p.y));
  vec3 bounced = reflect(light, normalize(vec3(0.0, 0.0, p.y)));
  colour = vec4(expose(bounced, known.gamma), exp(-p.x));
}
