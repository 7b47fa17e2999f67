#version 450
// Scrambles words with signed and unsigned bit and arithmetic operations.
// build: 1.3
// build: 1.3 opt
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint word; int number; uvec2 pair; } data;

uint rotate(uint v, uint by) {
  return (v << by) | (v >> (32u - by));
}

int fold(int v) {
  int low = v & 255;
  int high = (v >> 8) & 255;
  return (~low ^ high) | 1;
}

void main() {
  uint word = data.word;
  int number = data.number & 65535;
  uvec2 pair = data.pair;
  uint round = 0u;
  do {
    word = rotate(word ^ 0x5bd1u, round + 3u) * 5u - round;
    number = (fold(number) * 3 + int(word & 15u) - 2) & 65535;
    pair = (pair + uvec2(word, ~word)) * uvec2(3u, 1u) - pair.yx;
    round++;
  } while (round < 3u);
  data.word = word;
  data.number = -number / 2;
  data.pair = pair & 0xffffu;
}
