#version 450
// Chooses a patch's tessellation levels from its edges, which its invocations share after a barrier.
// build: 1.0 ssa
layout(vertices = 3) out;
layout(set = 0, binding = 0) uniform Detail { float scale; int most; };
layout(location = 0) in vec2 uv[];
layout(location = 0) out vec2 shifted[];
layout(location = 1) out float edge[];
layout(location = 2) patch out vec2 centre;

void main() {
    int next = (gl_InvocationID + 1) % 3;
    vec3 along = abs(gl_in[next].gl_Position.xyz - gl_in[gl_InvocationID].gl_Position.xyz);
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    shifted[gl_InvocationID] = uv[gl_InvocationID] + float(gl_PrimitiveID);
    edge[gl_InvocationID] = 1.0 + scale * (along.x + along.y + along.z);
    barrier();
    if (gl_InvocationID != 0) return;
    float longest = 1.0;
    for (int side = 0; side < 3; side++) {
        gl_TessLevelOuter[side] = min(edge[side], float(most));
        longest = max(longest, edge[side]);
    }
    gl_TessLevelInner[0] = longest;
    centre = 0.5 * shifted[0] + 0.25 * (shifted[1] + shifted[2]);
}
