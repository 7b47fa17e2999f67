#version 450
// Samples several kinds of texture and mixes the results.
// build: 1.3
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) uniform sampler2D base;
layout(set = 0, binding = 1) uniform sampler1D ramp;
layout(set = 0, binding = 2) uniform sampler3D volume;
layout(set = 0, binding = 3) uniform sampler2DShadow depth;
layout(set = 1, binding = 0) uniform Known {
  float amount; // known: 0.5
  int taps;     // known: 2
  float level;  // known: 0.0
} known;

vec4 blur(vec2 centre) {
  vec4 sum = vec4(0.0);
  for (int i = 0; i < known.taps; i++) {
    sum += textureLod(base, centre + vec2(float(i) * 0.125, 0.0), known.level);
  }
  return sum * 0.5;
}

void main() {
  vec4 near = texture(base, uv);
  vec4 tint = texture(ramp, uv.x);
  vec4 fog = texture(volume, vec3(uv, 0.5));
  vec4 far = textureProj(base, vec3(uv, 2.0));
  float lit = texture(depth, vec3(uv, 0.5));
  colour = mix(near * tint, blur(uv), known.amount) + (fog + far) * lit;
}
