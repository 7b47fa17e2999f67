#version 450
// Scoped atomics and barriers under the Vulkan memory model.
// build: 1.5
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Data { uint letters[4]; uint replies[4]; } data;

shared uint boxes[4];
shared uint lowest;

void meet() {
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
}

uint reply(uint letter, uint least) {
  return letter == least ? ~letter : letter - least;
}

void main() {
  uint lane = gl_LocalInvocationIndex;
  if (lane == 0u) atomicStore(lowest, 5000u, gl_ScopeWorkgroup, 0, 0);
  boxes[lane] = data.letters[lane] & 4095u;
  meet();
  uint letter = atomicExchange(boxes[(lane + 1u) & 3u], lane, gl_ScopeWorkgroup, 0, 0);
  atomicMin(lowest, letter, gl_ScopeWorkgroup, 0, 0);
  meet();
  uint sender = atomicCompSwap(boxes[lane], 2u, 9u, gl_ScopeWorkgroup, 0, 0, 0, 0);
  data.replies[lane] = reply(letter, atomicLoad(lowest, gl_ScopeWorkgroup, 0, 0)) * 16u + sender + boxes[lane];
}
