#version 450
// build: 1.3 ssa
// Neighbouring loops with every kind of dependence between them, and loops whose first or last trips differ.
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { int source[16]; int result[16]; int grid[6][6]; };

void lines() {
  int a[16] = source, b[16] = source;
  for (int i = 0; i < 7; i++) a[i] = b[i] + 1;
  for (int i = 0; i < 7; i++) b[i] = a[i] * 2;
  for (int i = 0; i < 7; i++) a[i + 1] = b[i + 8];
  for (int i = 0; i < 7; i++) b[3] += a[i];
  for (int i = 0; i < 7; i++) a[7 - i] = b[i];
  for (int i = 0; i < 7; i++) b[2 * i] = a[i] - 1;
  for (int i = 0; i < 7; i++) a[i] = b[2 * i + 1];
  for (int i = 0; i < 7; i++) b[i] ^= a[0];
  for (int i = 0; i < 16; i++) result[i] = a[i] + b[i];
}

void planes() {
  int a[6][6] = grid, b[6][6] = grid;
  for (int i = 0; i < 4; i++) a[i][i + 1] = b[i][i] + 3;
  for (int i = 0; i < 4; i++) b[i + 1][i] = a[i + 1][i + 2];
  for (int i = 0; i < 4; i++) a[i][4 - i] = b[i][i + 1];
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) a[i][i + j] += 1;
    for (int j = 0; j < 3; j++) b[j][2 * i] = a[i][i + j + 1];
  }
  for (int i = 0; i < 6; i++) grid[i][i] = a[i][5 - i] + b[i][2];
}

void edges() {
  int sum = 0;
  for (int i = 0; i < 9; i++) if (i < 2) sum += source[i]; else sum ^= i;
  for (int i = 0; i < 11; i++) if (i > 8) sum -= source[i];
  for (int i = 0; i < 5; i++) if (i == 0) sum *= 3;
  [[unroll]] for (int i = 0; i < 7; i++) sum += source[i] & i;
  result[0] += sum;
}

void main() {
  lines();
  planes();
  edges();
}
