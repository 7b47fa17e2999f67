#version 450
// Euclid's algorithm and modular powers: loops whose variables swap and whose trip counts depend on the input.
// build: 1.1 ssa
layout(local_size_x = 2) in;
layout(set = 0, binding = 0) buffer Data { uvec2 pairs[2]; uint answers[2]; } data;

uint gcd(uint a, uint b) {
  while (b != 0u) {
    uint rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

uint power(uint base, uint exponent, uint modulus) {
  uint result = 1u;
  for (uint bits = exponent & 15u; bits > 0u; bits >>= 1u) {
    if ((bits & 1u) == 1u) result = result * base % (modulus | 1u);
    base = base * base % (modulus | 1u);
  }
  return result;
}

void main() {
  uint lane = gl_LocalInvocationID.x;
  uvec2 pair = data.pairs[lane] & 1023u;
  uint divisor = gcd(pair.x * 6u, pair.y * 4u + 2u);
  data.answers[lane] = divisor + 4096u * power(pair.x + 2u, pair.y + lane, divisor + 100u);
}
