#version 450
// Joins sets in a private forest, with calls in loop conditions and continue constructs.
// build: 1.0 ssa
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint links; uint roots; } data;

uint parents[4];

uint above(uint node) {
  return parents[node & 3u];
}

uint root(uint node) {
  uint at = node & 3u;
  for (int hops = 0; hops < 4 && above(at) != at; at = above(at)) hops++;
  return at;
}

void join(uint a, uint b) {
  uint first = root(a);
  uint second = root(b);
  if (first == second) return;
  parents[max(first, second) & 3u] = min(first, second);
}

void main() {
  parents = uint[](0u, 1u, 2u, 3u);
  uint links = data.links * 2654435761u;
  for (int i = 0; i < 2; i++, links >>= 4u) join(links, links >> 2u);
  data.roots = root(1u) + 4u * root(2u) + 16u * root(3u);
}
