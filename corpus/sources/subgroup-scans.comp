#version 450
// Scans and shuffles that undo one another, whatever the subgroup size.
// build: 1.5 ssa
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) buffer Data { int values[8]; } data;

int ownShare(int value) {
  return subgroupInclusiveAdd(value) - subgroupExclusiveAdd(value);
}

int fold(int value, int by) {
  return (value << (by & 7)) ^ (value >> 3);
}

void main() {
  uint lane = gl_LocalInvocationIndex;
  int value = ownShare(fold(data.values[lane], int(lane)));
  value += subgroupShuffle(value * 3, gl_SubgroupInvocationID);
  if (subgroupAllEqual(subgroupBroadcastFirst(value))) value = fold(value, 2);
  data.values[lane] = value;
}
