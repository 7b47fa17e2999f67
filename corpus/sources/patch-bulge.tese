#version 450
// Blends the corners of a quad, and lifts its inside by a bump that each patch scales.
// build: 1.3
layout(quads, fractional_even_spacing, ccw) in;
layout(location = 0) in vec3 normal[];
layout(location = 1) patch in float height;
layout(location = 0) out vec3 facing;
layout(location = 1) flat out int ring;

vec3 blend(vec3 a, vec3 b, vec3 c, vec3 d) {
    return mix(mix(a, b, gl_TessCoord.x), mix(d, c, gl_TessCoord.x), gl_TessCoord.y);
}

void main() {
    vec2 inward = gl_TessCoord.xy * (1.0 - gl_TessCoord.xy);
    vec3 place = blend(gl_in[0].gl_Position.xyz, gl_in[1].gl_Position.xyz, gl_in[2].gl_Position.xyz, gl_in[3].gl_Position.xyz);
    facing = blend(normal[0], normal[1], normal[2], normal[3]);
    ring = 2 * gl_PrimitiveID;
    if (min(inward.x, inward.y) > 0.1) {
        place += facing * height * inward.x * inward.y * gl_TessLevelInner[0];
        ring++;
    }
    gl_Position = vec4(place, 1.0);
}
