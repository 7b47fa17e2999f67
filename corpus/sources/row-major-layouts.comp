#version 450
// Moves matrices, columns and elements between row-major and column-major blocks.
// build: 1.0 ssa
layout(local_size_x = 1) in;
layout(set = 0, binding = 0, std140) uniform Source { layout(row_major) mat2x3 wide; mat3x2 tall; int pick; } source;
layout(set = 0, binding = 1, std430) buffer Result {
  layout(row_major) mat3x2 turned;
  mat2x3 copies[2];
  vec3 column;
  float element;
} result;

mat2x3 withColumn(mat2x3 matrix, int index, vec3 column) {
  matrix[index & 1] = column;
  return matrix;
}

void main() {
  int pick = source.pick & 1;
  result.turned = transpose(source.wide);
  result.turned[2] = source.tall[pick];
  result.copies[pick] = withColumn(source.wide, pick + 1, result.column);
  result.copies[1 - pick][1].z = source.tall[2][pick];
  result.column = source.wide[pick];
  result.element = result.turned[pick].y * 2.0;
}
