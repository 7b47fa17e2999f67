#version 450
// Sorts a private array by insertion and shows its median and spread.
// build: 1.0
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 0) uniform Known {
  int start[3]; // known: 2 0 1
  float unit;   // known: 1.0
} known;

int values[5];

void exchange(inout int a, inout int b) {
  int held = a;
  a = b;
  b = held;
}

void main() {
  for (int i = 0; i < 3; i++) values[i] = known.start[i] * 3;
  values[3] = int(gl_FragCoord.x) & 7;
  values[4] = int(gl_FragCoord.y) & 7;
  int next = 1;
  while (true) {
    int at = next;
    while (at > 0) {
      if (values[at - 1] <= values[at]) break;
      exchange(values[at - 1], values[at]);
      at--;
    }
    if (++next == 5) break;
  }
  int sorted[5] = values;
  colour = vec4(float(sorted[2]) / 8.0, float(sorted[4] - sorted[0]) / 8.0, 0.0, known.unit);
}
