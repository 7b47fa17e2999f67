#version 450
// Extracts, inserts, reverses and counts bits, signed and unsigned.
// build: 1.1 ssa
layout(local_size_x = 2) in;
layout(set = 0, binding = 0) buffer Data { ivec4 rows[2]; } data;

int swapFields(int word, int width) {
  int bits = (width & 7) + 1;
  int low = bitfieldExtract(word, 0, bits);
  uint high = bitfieldExtract(uint(word), 16, bits);
  return bitfieldInsert(bitfieldInsert(word, low, 16, bits), int(high), 0, bits) + low;
}

ivec2 extent(ivec2 words) {
  return findMSB(words) - findLSB(words) + findMSB(uvec2(words));
}

void main() {
  ivec4 row = data.rows[gl_LocalInvocationIndex];
  int swapped = swapFields(row.x * 40503, row.y);
  ivec2 spans = extent(row.zw);
  if (bitCount(swapped) > 12) swapped = bitfieldReverse(swapped);
  data.rows[gl_LocalInvocationIndex] = ivec4(swapped, spans, sign(row.w) * abs(row.z >> 1));
}
