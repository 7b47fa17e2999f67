#version 450
// A two-dimensional workgroup that draws a line given by push constants.
// build: 1.1 opt
layout(local_size_x = 3, local_size_y = 2) in;
layout(push_constant) uniform Line { ivec2 from; ivec2 to; uint ink; } line;
layout(set = 0, binding = 0) buffer Grid { uint cells[2][3]; } grid;

uint visits(ivec2 cell, ivec2 from, ivec2 to) {
  uint count = 0u;
  ivec2 at = from;
  for (int turn = 0; turn < 5; turn++) {
    if (at == cell) count += uint(turn) + 1u;
    if (at == to) break;
    ivec2 gap = to - at;
    if (abs(gap.x) >= abs(gap.y)) at.x += sign(gap.x);
    else at.y += sign(gap.y);
  }
  return count * 16u + uint(at.x);
}

void main() {
  uvec2 cell = gl_LocalInvocationID.xy;
  grid.cells[cell.y][cell.x] ^= visits(ivec2(cell), line.from & 1, line.to & 3) * (line.ink | 1u);
}
