#version 450
// build: 1.3
// An input array whose end is never read, and copies of whole arrays out of a uniform block.
layout(location = 0) in vec4 targets[5];
layout(location = 5) in uint pick;
struct Pose { vec4 weights[2]; mat2 turn; };
layout(set = 0, binding = 0) uniform Poses { Pose poses[2]; vec4 offsets[3]; };
layout(location = 0) out vec2 turned;

void main() {
  Pose copies[2] = poses;
  vec4 shifts[3] = offsets;
  Pose pose = copies[pick & 1u];
  gl_Position = targets[0] * pose.weights[0] + targets[2] * pose.weights[pick >> 31] + shifts[pick % 3u];
  turned = pose.turn * targets[1].xy;
}
