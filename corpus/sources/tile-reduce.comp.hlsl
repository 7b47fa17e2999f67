// A reduction in group-shared memory over structured buffers.
// build: 1.0 ssa
struct Item { int value; uint weight; };
[[vk::binding(0)]] StructuredBuffer<Item> items;
[[vk::binding(1)]] RWStructuredBuffer<int> totals;

groupshared int partial[4];

int score(Item item, uint lane) {
  return (item.value & 255) * int((item.weight & 7) + lane);
}

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex, uint3 group : SV_GroupID) {
  uint count, stride;
  items.GetDimensions(count, stride);
  partial[lane] = 0;
  if (lane < count) partial[lane] = score(items[lane], lane);
  [unroll] for (uint gap = 2; gap > 0; gap >>= 1) {
    GroupMemoryBarrierWithGroupSync();
    if (lane < gap) partial[lane] += partial[lane + gap] * 2;
  }
  totals.GetDimensions(count, stride);
  if (lane == 0 && group.x < count) totals[group.x] = partial[0];
}
