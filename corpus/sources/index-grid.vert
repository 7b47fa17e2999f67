#version 450
// Places vertices from their index alone, and passes flat integers on.
// build: 1.0 ssa
layout(location = 0) flat out ivec2 cell;
layout(location = 1) out vec2 uv;
layout(set = 0, binding = 0) uniform Known {
  int columns; // known: 2
  float size;  // known: 0.5
} known;

ivec2 spiral(int index, int columns) {
  ivec2 at = ivec2(0);
  ivec2 heading = ivec2(1, 0);
  for (int i = 0; i < (index & 7); i++) {
    at += heading;
    if (i % max(columns, 1) == 0) heading = ivec2(-heading.y, heading.x);
  }
  return at;
}

void main() {
  cell = spiral(gl_VertexIndex + gl_InstanceIndex + 1, known.columns);
  uv = vec2(cell) * known.size + 0.5;
  gl_Position = vec4(uv * 0.5 - 0.25, 0.0, 1.0);
  gl_PointSize = 1.0;
}
