#version 450
// build: 1.0
// Arrays of images and samplers, which are also handed to functions.
precision highp float;
precision highp int;
layout(set = 0, binding = 0) uniform sampler2D layers[3];
layout(set = 1, binding = 0) uniform texture2D masks[2];
layout(set = 2, binding = 0) uniform sampler plain;
layout(push_constant) uniform Choice { uint layer; } choice;
layout(location = 0) in vec2 place;
layout(location = 0) out mediump vec4 colour;

mediump vec4 tinted(sampler2D layer, mediump float strength) {
  return textureLod(layer, place, 0.0) * strength;
}

mediump vec4 both(sampler2D pair[3]) {
  return tinted(pair[0], 0.5) + tinted(pair[1], 0.25);
}

void main() {
  mediump float mask = textureLod(sampler2D(masks[choice.layer & 1u], plain), place, 0.0).r;
  colour = both(layers) + textureLod(layers[choice.layer % 3u], place.yx, 0.0) * mask;
}
