#version 450
// Accumulates an array of light structs through in, out and inout parameters.
// build: 1.3
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) uniform Known {
  vec3 ambient; // known: 0.0 0.25 1.0
  int count;    // known: 2
  int first;    // known: 0
} known;

struct Light { vec2 at; float power; bool on; };
struct Scene { Light lights[2]; vec3 tint; };

void place(out Light light, float x, float y, float power, bool on) {
  light = Light(vec2(x, y), power, on);
}

void shine(inout vec3 sum, const in Light light, vec2 p, vec3 tint) {
  if (!light.on) return;
  vec2 d = p - light.at;
  sum += tint * (light.power / (1.0 + dot(d, d)));
}

void main() {
  Scene scene;
  scene.tint = vec3(1.0, 0.5, 0.25);
  place(scene.lights[0], 4.0, 4.0, 2.0, true);
  place(scene.lights[1], 12.0, 8.0, 1.0, gl_FragCoord.x > 4.0);
  vec3 sum = known.ambient;
  for (int i = known.first; i < known.count; i++) {
    shine(sum, scene.lights[i], gl_FragCoord.xy, scene.tint);
  }
  colour = vec4(sum, 1.0);
}
