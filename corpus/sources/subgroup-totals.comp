#version 450
// Reduces and votes within subgroups, then merges by atomics, so that the subgroup size does not matter.
// build: 1.3
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) buffer Data { uint values[8]; uint sum; uint highest; uint odd; uint flags; } data;

uint weigh(uint value, uint lane) {
  return (value & 255u) * (lane + 1u);
}

void main() {
  uint value = weigh(data.values[gl_LocalInvocationIndex], gl_LocalInvocationIndex);
  uint sum = subgroupAdd(value);
  uint highest = subgroupMax(value);
  uint odd = subgroupBallotBitCount(subgroupBallot((value & 1u) == 1u));
  bool large = subgroupAny(value > 100u);
  if (subgroupElect()) {
    atomicAdd(data.sum, sum);
    atomicMax(data.highest, highest);
    atomicAdd(data.odd, odd);
    if (large) atomicOr(data.flags, 0x10000u);
  }
}
