#version 450
// Blends two transforms and passes a lit colour on.
// build: 1.0
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 weights;
layout(location = 0) out vec4 shade;
layout(push_constant) uniform Camera { mat4 view; } camera;
layout(set = 0, binding = 0) uniform Known {
  vec3 light; // known: 0.0 1.0 0.0
  int bones;  // known: 2
} known;

mat3 bone(int index) {
  float stretch = index == 0 ? 1.0 : 2.0;
  return mat3(stretch, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.5, stretch);
}

void main() {
  vec3 moved = vec3(0.0);
  for (int i = 0; i < known.bones; i++) {
    moved += (bone(i) * position) * weights[i];
  }
  float facing = dot(normal * bone(1), known.light);
  shade = vec4(vec3(facing > 0.0 ? facing : 0.0), 1.0);
  gl_Position = camera.view * vec4(moved, 1.0);
}
