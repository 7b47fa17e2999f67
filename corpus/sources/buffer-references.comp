#version 450
// Reads and writes through physical pointers, which pass through variables and calls.
// build: 1.5
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Account { ivec4 entries; int total; };
layout(set = 0, binding = 0) buffer Data { Account first; Account second; int choice; int answer; } data;

int audit(Account account, int fee) {
  int sum = -fee;
  for (int i = 0; i < 4; i++) sum += account.entries[i] & 1023;
  account.total = sum;
  return sum;
}

void main() {
  Account first = data.first;
  int sum = audit(first, 1);
  if ((data.choice & 3) != 0) sum -= audit(data.second, 2);
  data.answer = sum * 7 + first.total;
}
