#version 450
// Encodes runs into a runtime array, built with line information.
// build: 1.3 lines
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) readonly buffer Text { uint symbols[6]; } text;
layout(set = 0, binding = 1) buffer Runs { int count; uvec2 runs[]; } result;

bool emit(uint symbol, uint size, inout int count) {
  if (count < 0 || count >= result.runs.length()) return false;
  result.runs[count++] = uvec2(symbol, size);
  return true;
}

void main() {
  int count = 0;
  int at = 0;
  while (at < 6) {
    uint symbol = text.symbols[at] & 1u;
    uint size = 0u;
    do {
      size++;
    } while (++at < 6 && (text.symbols[at] & 1u) == symbol);
    if (!emit(symbol, size, count)) break;
  }
  result.count = count;
}
