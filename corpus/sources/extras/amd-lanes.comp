#version 450
// build: 1.3
// AMD's own instructions, which --amd-ext-to-khr rewrites.
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) buffer Data {
  vec4 directions[4];
  ivec4 numbers[4];
  uvec4 marks[4];
  uint64_t stamps[4];
};

vec4 faceOf(vec3 direction) {
  float middle = mid3(direction.x, direction.y, direction.z);
  return vec4(cubeFaceCoordAMD(direction), cubeFaceIndexAMD(direction), middle);
}

void main() {
  uint me = gl_LocalInvocationIndex;
  ivec4 n = numbers[me];
  uvec4 m = marks[me];
  directions[me] = max3(faceOf(directions[me].xyz + 9.0), vec4(0.25), vec4(n));
  numbers[me] = ivec4(min3(n.x, n.y, n.z), mid3(n.xy, n.zw, ivec2(3)), addInvocationsNonUniformAMD(n.w));
  m.x = swizzleInvocationsAMD(max3(m.x, m.y, 5u), uvec4(1, 0, 3, 2));
  m.y = swizzleInvocationsMaskedAMD(mid3(m.y, m.z, m.w), uvec3(31, 0, 1));
  m.z = writeInvocationAMD(m.z, 7u, 2u);
  m.w = mbcntAMD(stamps[me]);
  marks[me] = m;
  stamps[me] = timeAMD();
}
