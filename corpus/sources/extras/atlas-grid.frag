#version 450
// build: 1.3 unlegalised
// An array of arrays of textures, which spirv-opt must flatten before Vulkan takes it.
layout(set = 0, binding = 0) uniform texture2D atlas[2][3];
layout(set = 1, binding = 0) uniform sampler nearest;
layout(push_constant) uniform Choice { uint row; uint column; };
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

void main() {
  colour = textureLod(sampler2D(atlas[row % 2u][column % 3u], nearest), place, 0.0);
  colour += texelFetch(sampler2D(atlas[1][2], nearest), ivec2(0), 0);
}
