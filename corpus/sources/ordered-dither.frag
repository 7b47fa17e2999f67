#version 450
// Dithers a ramp through a constant two-dimensional table, in relaxed precision.
// build: 1.5 opt
precision mediump float;
layout(location = 0) out vec4 colour;

const int THRESHOLDS[2][4] = int[][](int[](0, 4, 1, 5), int[](6, 2, 7, 3));

float quantise(int level, ivec2 cell) {
  int threshold = THRESHOLDS[cell.y & 1][cell.x & 3];
  return float((level >> 3) + ((level & 7) > threshold ? 1 : 0)) * 0.25;
}

void main() {
  ivec2 cell = ivec2(gl_FragCoord.xy) & 15;
  vec4 tone = vec4(1.0);
  for (int channel = 0; channel < 3; channel++) {
    if (channel == 1 && cell.y > 11) continue;
    tone[channel] = quantise(cell.x + cell.y * channel, cell + channel);
  }
  colour = tone;
}
