#version 460
// build: 1.6
// A ray query in a called function, beside helper invocations.
#extension GL_EXT_ray_query : require
layout(set = 0, binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) in vec3 place;
layout(location = 0) out vec4 shade;

float clearanceTowards(vec3 light) {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, gl_RayFlagsNoneEXT, 0xff, place, 0.01, light, 20.0);
  while (rayQueryProceedEXT(query)) {
    if (rayQueryGetIntersectionTypeEXT(query, false) != gl_RayQueryCandidateIntersectionTriangleEXT) continue;
    if (rayQueryGetIntersectionBarycentricsEXT(query, false).x < 0.5) rayQueryConfirmIntersectionEXT(query);
  }
  if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) return 20.0;
  return rayQueryGetIntersectionTEXT(query, true);
}

void main() {
  float clearance = gl_HelperInvocation ? 0.0 : clearanceTowards(vec3(0.0, 1.0, 0.0));
  shade = vec4(clearance, clearanceTowards(vec3(1.0, 0.0, 0.0)), 0.0, 1.0);
}
