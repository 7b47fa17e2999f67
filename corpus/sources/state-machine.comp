#version 450
// Runs a tiny instruction tape: a switch inside a loop, with returns from deep inside.
// build: 1.0
// build: 1.0 ssa
// build: 1.0 lines
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { int tape[6]; int answer; } data;
layout(set = 2, binding = 3) uniform Known {
  int size; // known: 6
  int one;  // known: 1
  uint two; // known: 2
} known;

int run(int value) {
  for (int at = 0; at < known.size; at++) {
    switch (data.tape[at] & 7) {
      case 0:
        continue;
      case 1:
        value += known.one;
      case 2:
        value *= 2;
        break;
      case 3:
        for (uint turn = 0u; turn < known.two; turn++) {
          if (value > 40) return -1;
          value += 6;
        }
        break;
      case 7:
        return value;
      default:
        value -= 1;
    }
  }
  return value + 100;
}

void main() {
  data.answer = run(0) + run(1);
}
