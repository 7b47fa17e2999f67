#version 450
// A checksum through a constant table, against the same checksum bit by bit.
// build: 1.2 opt
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint words[3]; uint byTable; uint byBits; } data;

const uint TABLE[4] = uint[](0u, 0x76dc4190u, 0xedb88320u, 0x9b64c2b0u);

uint twoBits(uint sum) {
  return (sum >> 2u) ^ TABLE[sum & 3u];
}

uint oneBit(uint sum) {
  return (sum & 1u) != 0u ? (sum >> 1u) ^ 0xedb88320u : sum >> 1u;
}

void main() {
  uint fast = ~0u;
  uint slow = 1u;
  for (int i = 0; i < 3; i++) {
    fast ^= data.words[i];
    slow += data.words[2 - i];
    for (int turn = 0; turn < 2; turn++) {
      fast = twoBits(fast);
      slow = oneBit(oneBit(slow));
    }
  }
  data.byTable = ~fast;
  data.byBits = slow;
}
