#version 450
// Turns a position and a normal by a quaternion, into an output block.
// build: 1.4
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out Surface { vec3 normal; float height; } surface;
layout(push_constant) uniform Pose { vec4 turn; vec3 shift; } pose;

vec3 rotate(vec4 q, vec3 v) {
  vec3 twice = 2.0 * cross(q.xyz, v);
  return v + q.w * twice + cross(q.xyz, twice);
}

vec4 conjugate(vec4 q) {
  return vec4(-q.xyz, q.w);
}

void main() {
  vec4 turn = clamp(pose.turn, -1.0, 1.0);
  vec3 moved = rotate(turn, position) + pose.shift;
  surface.normal = rotate(gl_VertexIndex == 1 ? conjugate(turn) : turn, normal);
  surface.height = max(moved.y, 0.0);
  gl_Position = vec4(moved, 1.0);
}
