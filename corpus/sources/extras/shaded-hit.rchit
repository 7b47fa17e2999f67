#version 460
// build: 1.5 ssa
// A hit that traces a ray of its own.
#extension GL_EXT_ray_tracing : require
struct Hit { vec3 colour; float distance; uint bounces; };
layout(set = 0, binding = 0) uniform accelerationStructureEXT scene;
layout(shaderRecordEXT) buffer Material { vec4 corners[3]; };
layout(location = 0) rayPayloadInEXT Hit hit;
layout(location = 1) rayPayloadEXT bool isLit;
hitAttributeEXT vec2 weights;

void main() {
  vec3 place = gl_WorldRayOriginEXT + gl_WorldRayDirectionEXT * gl_HitTEXT;
  vec4 colour = corners[0] * (1.0 - weights.x - weights.y) + corners[1] * weights.x + corners[2] * weights.y;
  isLit = false;
  if ((gl_InstanceCustomIndexEXT & 1) == 0)
    traceRayEXT(scene, gl_RayFlagsSkipClosestHitShaderEXT, 0xff, 0, 1, 1, place, 0.01, vec3(0, 1, 0), 50.0, 1);
  hit = Hit(gl_ObjectToWorldEXT * (isLit ? colour : colour * 0.25), gl_HitTEXT, hit.bounces + 1u);
}
