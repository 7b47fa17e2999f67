#version 450
// Evaluates a polynomial and its slope in 64-bit floats.
// build: 1.2
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { ivec4 terms; int at; float rounded; dvec2 result; } data;

dvec2 horner(dvec4 terms, double x) {
  double value = 0.0lf;
  double slope = 0.0lf;
  for (int i = 0; i < 4; i++) {
    slope = slope * x + value;
    value = fma(value, x, terms[i]);
  }
  return dvec2(value, slope);
}

void main() {
  double x = double(data.at & 15) * 0.25lf - 2.0lf;
  dvec2 result = horner(dvec4(data.terms & 63), x);
  if (result.y < 0.0lf) result.x = -result.x;
  data.result = result;
  data.rounded = float(floor(result.x) + min(result.y, 4.0lf));
}
