#version 450
// Wrapping and saturating sums in 8-bit and 16-bit integers.
// build: 1.5
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint8_t bytes[4]; uint16_t sum; int16_t level; uint whole; } data;

uint8_t saturate(uint8_t a, uint8_t b) {
  uint8_t sum = a + b;
  return sum < a ? uint8_t(255) : sum;
}

int16_t drift(int16_t level, int8_t change) {
  return level * 3s + int16_t(change >> 1);
}

void main() {
  uint16_t sum = 1us;
  int16_t level = data.level;
  u8vec4 running = u8vec4(0);
  for (int i = 0; i < 4; i++) {
    uint8_t value = data.bytes[i];
    sum = sum * 251us + uint16_t(value);
    level = drift(level, int8_t(value));
    running[i] = saturate(value, uint8_t(sum));
  }
  data.sum = sum;
  data.level = level;
  data.whole = pack32(running);
}
