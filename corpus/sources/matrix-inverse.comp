#version 450
// Determinants and inverses of matrices that are kept far from singular.
// build: 1.4 ssa
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { ivec4 entries; vec4 solved; vec2 volumes; } data;

mat2 dominant(ivec4 entries) {
  return mat2(vec4(entries & 3)) + mat2(8.0);
}

mat3 embed(mat2 corner, float last) {
  mat3 whole = mat3(corner);
  whole[2] = vec3(1.0, 0.5, last);
  return whole;
}

void main() {
  mat2 small = dominant(data.entries);
  mat3 large = embed(matrixCompMult(small, small), 2.0);
  vec3 normal = cross(large[0], large[2]);
  data.solved = vec4(inverse(small) * vec2(16.0, 32.0), normal.yz);
  data.volumes = vec2(determinant(small), determinant(large));
}
