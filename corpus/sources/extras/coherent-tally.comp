#version 450
// build: 1.3
// What --upgrade-memory-model must restate: coherent and volatile memory, and results through pointers.
layout(local_size_x = 1) in;
struct Tally { uint count; float parts[2]; };
layout(set = 0, binding = 0) buffer Data {
  coherent Tally shared_;
  volatile uint flag;
  Tally own;
  coherent float samples[];
};
layout(set = 0, binding = 1, r32ui) uniform coherent volatile uimage2D marks;
shared uint ticket;

void main() {
  ticket = atomicAdd(flag, 1u);
  memoryBarrierBuffer();
  barrier();
  own = shared_;
  int exponent;
  own.parts[0] = modf(own.parts[1], shared_.parts[0]) + frexp(own.parts[0], exponent);
  if (samples.length() > 0) samples[ticket % uint(samples.length())] = float(exponent);
  imageStore(marks, ivec2(0), imageLoad(marks, ivec2(0)) + atomicCompSwap(flag, ticket + 1u, 5u));
  shared_.count = imageAtomicMax(marks, ivec2(0), own.count);
}
