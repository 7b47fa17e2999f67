#version 450
// A stack machine in private memory.
// build: 1.6
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint program; int answer; } data;

int stack[4] = int[](1, 2, 3, 4);
uint top = 1u;

void push(int value) {
  top = (top + 1u) & 3u;
  stack[top] = value;
}

int pop() {
  int value = stack[top];
  top = (top + 3u) & 3u;
  return value;
}

void main() {
  for (uint at = 0u; at < 8u; at += 2u) {
    uint code = (data.program >> at) & 3u;
    if (code == 0u) push(int(at) + 5);
    else if (code == 1u) push(pop() * 3);
    else push(pop() - pop());
  }
  data.answer = pop() * 100 + pop();
}
