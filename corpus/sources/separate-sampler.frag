#version 450
// Passes textures and a sampler to a function that combines them.
// build: 1.4
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) uniform texture2D day;
layout(set = 0, binding = 1) uniform texture2D night;
layout(set = 0, binding = 2) uniform sampler pick;

vec4 look(texture2D image, sampler with, vec2 cell) {
  vec2 size = vec2(textureSize(sampler2D(image, with), 0));
  return textureLod(sampler2D(image, with), (cell + 0.5) / size, 0.0);
}

float dusk(vec2 cell, float edge) {
  return cell.x + cell.y > edge ? 0.75 : 0.25;
}

void main() {
  vec2 cell = floor(gl_FragCoord.xy);
  vec4 tone = look(day, pick, cell);
  if (cell.y > 2.5) tone = mix(tone, look(night, pick, cell.yx), dusk(cell, 8.5));
  colour = tone;
}
