#version 450
// Searches a sorted local array, returning from inside the loop.
// build: 1.0 ssa
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) readonly buffer Gaps { int gaps[6]; int wanted[4]; } source;
layout(set = 0, binding = 1) writeonly buffer Found { int places[4]; } found;
layout(set = 0, binding = 2) uniform Known {
  int zero; // known: 0
  int one;  // known: 1
} known;

int search(int sorted[6], int key) {
  int low = 0;
  int high = 5;
  while (low <= high) {
    int middle = (low + high) / 2;
    if (sorted[middle] == key) return middle;
    if (sorted[middle] < key) low = middle + 1;
    else high = middle - 1;
  }
  return -low - known.one;
}

void main() {
  int sorted[6];
  int level = known.zero;
  for (int i = 0; i < 6; i++) {
    level += (source.gaps[i] & 1) + 1;
    sorted[i] = level;
  }
  uint lane = gl_LocalInvocationIndex;
  found.places[lane] = search(sorted, (source.wanted[lane] & 3) + int(lane) * 2);
}
