#version 450
// build: 1.6
// Cooperative matrices.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_16bit_storage : require
#pragma use_vulkan_memory_model
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) buffer Data { float16_t left[512]; float16_t right[512]; float product[256]; };
#define TILE(type, use) coopmat<type, gl_ScopeSubgroup, 16, 16, use>

void main() {
  TILE(float, gl_MatrixUseAccumulator) sum = TILE(float, gl_MatrixUseAccumulator)(0.0);
  for (uint at = 0u; at < 512u; at += 256u) {
    TILE(float16_t, gl_MatrixUseA) a;
    TILE(float16_t, gl_MatrixUseB) b;
    coopMatLoad(a, left, at, 16u, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(b, right, at, 16u, gl_CooperativeMatrixLayoutColumnMajor);
    sum = coopMatMulAdd(a, b, sum);
  }
  for (int i = 0; i < sum.length(); i++) sum[i] = max(sum[i], 0.0);
  coopMatStore(sum * 0.5, product, 0u, 16u, gl_CooperativeMatrixLayoutRowMajor);
}
