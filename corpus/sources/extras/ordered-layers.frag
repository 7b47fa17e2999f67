#version 450
// build: 1.3
// A critical section with a loop and a branch in it.
#extension GL_ARB_fragment_shader_interlock : require
layout(pixel_interlock_ordered) in;
layout(set = 0, binding = 0, r32ui) uniform coherent uimage2DArray layers;
layout(location = 0) flat in uint depth;

uint keepNearer(ivec3 place, uint candidate) {
  uint held = imageLoad(layers, place).x;
  if (candidate >= held) return candidate;
  imageStore(layers, place, uvec4(candidate));
  return held;
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  uint carried = depth;
  if (carried == 0u) carried = 1u;
  beginInvocationInterlockARB();
  for (int layer = 0; layer < 3; layer++) carried = keepNearer(ivec3(pixel, layer), carried);
  endInvocationInterlockARB();
  if (carried > 9u) imageAtomicAdd(layers, ivec3(0, 0, 3), 1u);
}
