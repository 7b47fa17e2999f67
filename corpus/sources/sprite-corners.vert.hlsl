// Expands a sprite to its corners through input and output structs and a constant buffer.
// build: 1.1 opt
struct Sprite { float2 centre : POSITION; float2 size : TEXCOORD0; uint index : SV_VertexID; };
struct Corner { float4 position : SV_Position; float2 uv : TEXCOORD0; };
[[vk::binding(0)]] cbuffer Camera { row_major float2x4 view; uint flips; };

float2 cornerOf(uint index, uint mirror) {
  float2 uv = float2(index & 1, (index >> 1) & 1);
  if ((mirror & 1) != 0) uv.x = 1.0 - uv.x;
  if ((mirror & 2) != 0) uv = uv.yx;
  return uv;
}

Corner main(Sprite sprite) {
  Corner corner;
  corner.uv = cornerOf(sprite.index, flips + sprite.index);
  corner.position = mul(sprite.centre + (corner.uv - 0.5) * sprite.size, view);
  return corner;
}
