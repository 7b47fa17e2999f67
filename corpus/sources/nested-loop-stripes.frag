#version 450
// Counts stripes with nested loops that break, continue and return early.
// build: 1.0
// build: 1.0 opt
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) uniform Known {
  int zero;    // known: 0
  int one;     // known: 1
  int rows;    // known: 4
  float none;  // known: 0.0
  float whole; // known: 1.0
} known;

int stripes(int x, int y) {
  int total = 0;
  for (int row = 0; row < known.rows; row++) {
    if (row == (y & 3)) continue;
    for (int column = 0; column < 4; column++) {
      if (column > row + 1) break;
      if (total > 20) return total - x;
      total += column * 2 + (x & 1);
    }
  }
  return total;
}

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy) & 15;
  int count = stripes(cell.x, cell.y);
  if (count < known.zero) {
    colour = vec4(1.0, 0.0, 0.0, 1.0);
    return;
  }
  colour = vec4(float(count) / 32.0, known.none, 0.5, known.whole);
}
