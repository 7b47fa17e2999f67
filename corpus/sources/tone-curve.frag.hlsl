// A piecewise tone curve with branch, flatten and loop hints, and a clip.
// build: 1.3
struct Pixel { float4 position : SV_Position; };

float knee(float level, float start, out bool bent) {
  bent = level > start;
  [flatten] if (bent) level = start + (level - start) * 0.25;
  return saturate(level);
}

float4 main(Pixel pixel) : SV_Target {
  int2 cell = int2(pixel.position.xy) & 15;
  clip(float(cell.x + cell.y) - 1.5);
  float3 tone = float3(cell, cell.x ^ cell.y) * 0.125;
  int bends = 0;
  [loop] for (int i = 0; i < 3; i++) {
    bool bent;
    tone[i] = knee(tone[i], 0.5625, bent);
    [branch] if (bent) bends += i + 1;
  }
  return float4(lerp(tone, tone.gbr, 0.25), bends * 0.125);
}
