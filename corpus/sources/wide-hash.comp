#version 450
// Mixes 64-bit integers, and takes them apart again.
// build: 1.3 ssa
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uvec2 seed; uint64_t hash; int64_t balance; uvec2 halves; } data;

uint64_t stir(uint64_t state, uint by) {
  state ^= state >> ((by & 31u) + 7u);
  return state * 0x2545f4914f6cdd1dul + 1ul;
}

int64_t settle(int64_t balance, int amount) {
  return balance < 0l ? balance / 3l + int64_t(amount) : (balance >> 9) - int64_t(amount);
}

void main() {
  uint64_t state = packUint2x32(data.seed);
  int64_t balance = -5l;
  for (uint turn = 0u; turn < 3u; turn++) {
    state = stir(state, turn * 9u);
    balance = settle(balance ^ int64_t(state), int(state));
  }
  data.hash = state;
  data.balance = balance;
  data.halves = unpackUint2x32(state % 0x100000007ul);
}
