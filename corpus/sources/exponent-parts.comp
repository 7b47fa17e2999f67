#version 450
// Splits floats into whole parts, fractions and exponents, and rounds them in every way.
// build: 1.0
layout(local_size_x = 2) in;
layout(set = 0, binding = 0) buffer Data { int eighths[2]; vec4 parts[2]; ivec4 rounded[2]; } data;

float rescale(float value, int by, out int exponent) {
  float mantissa = frexp(value, exponent);
  return ldexp(mantissa, by & 3);
}

ivec4 roundings(float value) {
  return ivec4(floor(value), ceil(value), trunc(value), roundEven(value));
}

void main() {
  uint lane = gl_LocalInvocationIndex;
  float value = float(((data.eighths[lane] & 255) - 128) | 1) * 0.125;
  float whole;
  float fraction = modf(value, whole);
  int exponent;
  float scaled = rescale(value, int(lane) + 1, exponent);
  data.parts[lane] = vec4(whole + 0.5, fraction, scaled, fract(value));
  data.rounded[lane] = roundings(value * 4.0) + exponent;
}
