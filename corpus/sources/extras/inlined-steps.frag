#version 450
// build: 1.3 debug
// Debug information on nested calls and on globals, and a discard that a continue construct reaches.
layout(location = 0) flat in ivec2 start;
layout(location = 0) out ivec4 trail;
struct Walker { ivec2 place; int steps[2]; };
int turns;

int bounded(int value) {
  if (value > 900) discard;
  return value;
}

int next(int value) {
  turns++;
  return bounded(value + 1);
}

void advance(inout Walker walker, int by) {
  ivec2 before = walker.place;
  walker.place = ivec2(before.y, bounded(before.x + by));
  walker.steps[by & 1] += 1;
}

void main() {
  turns = 0;
  Walker walker = Walker(start & 63, int[2](0, 0));
  for (int i = 0; i < 3; i = next(i)) advance(walker, i);
  trail = ivec4(walker.place, walker.steps[0] - walker.steps[1], turns);
}
