#version 450
// Long arithmetic with the instructions that return two results.
// build: 1.0
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uvec2 a; uvec2 b; uvec4 sums; ivec4 products; } data;

uvec2 add(uvec2 a, uvec2 b) {
  uint carry;
  uint low = uaddCarry(a.x, b.x, carry);
  return uvec2(low, a.y + b.y + carry);
}

uvec2 subtract(uvec2 a, uvec2 b, out bool wrapped) {
  uvec2 borrow;
  uvec2 parts = usubBorrow(a, b, borrow);
  wrapped = borrow.y != 0u;
  return uvec2(parts.x, parts.y - borrow.x);
}

void main() {
  uvec2 a = data.a * 0x9e3779b9u;
  uvec2 b = data.b * 0x85ebca6bu;
  bool wrapped;
  uvec2 difference = subtract(a, b, wrapped);
  data.sums = uvec4(add(a, b), wrapped ? difference.yx : difference);
  uint high, low;
  umulExtended(a.x, b.y, high, low);
  int signedHigh, signedLow;
  imulExtended(int(a.y), int(b.x), signedHigh, signedLow);
  data.products = ivec4(high, low, signedHigh, signedLow);
}
