#version 450
// Blends 16-bit floats whose values are all exact.
// build: 1.5 ssa
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 2) in;
layout(set = 0, binding = 0) buffer Data { ivec4 levels[2]; vec4 blended[2]; } data;

f16vec2 over(f16vec2 front, f16vec2 back, float16_t cover) {
  return front * cover + back * (1.0hf - cover);
}

float16_t peak(f16vec4 v) {
  return max(max(v.x, v.y), abs(v.z - v.w));
}

void main() {
  uint lane = gl_LocalInvocationIndex;
  f16vec4 levels = f16vec4(data.levels[lane] & 15) * 0.25hf;
  f16vec2 blended = over(levels.xy, levels.wz, lane == 0u ? 0.25hf : 0.5hf);
  if (blended.x > blended.y) blended = -blended.yx;
  data.blended[lane] = vec4(blended, peak(levels), floor(levels.x));
}
