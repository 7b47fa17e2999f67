#version 450
// Nested switches with a default in the middle, inside a do-while loop that continues.
// build: 1.1 ssa
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) uniform Known {
  int courses; // known: 3
  uint zero;   // known: 0
} known;

int mortar(int column, int row) {
  int depth = 1;
  switch (row & 3) {
    case 0:
      switch (column & 3) {
        case 1: return 7;
        case 2: depth = 4; break;
      }
      depth++;
    default:
      depth *= 2;
    case 3:
      depth += column & 1;
  }
  return depth;
}

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy);
  int shade = int(known.zero);
  int course = 0;
  do {
    int depth = mortar(cell.x + course, cell.y - course);
    if (depth == 2) continue;
    shade = shade * 2 + depth;
    if (shade > 24) break;
  } while (++course < min(known.courses, 4));
  colour = vec4(float(shade) / 64.0, float(course) * 0.25, 0.0, 1.0);
}
