#version 450
// Widens each line into a strip on either side of it, with a gap after a few steps.
// build: 1.0
layout(lines, invocations = 2) in;
layout(triangle_strip, max_vertices = 12) out;
layout(set = 0, binding = 0) uniform Ribbon { float width; int steps; };
layout(location = 0) in vec3 tint[];
layout(location = 0) out vec3 colour;

void emit(vec4 place, vec3 shade) {
    gl_Position = place;
    colour = shade;
    EmitVertex();
}

void main() {
    vec4 along = gl_in[1].gl_Position - gl_in[0].gl_Position;
    vec4 across = vec4(-along.y, along.x, 0.0, 0.0) * (gl_InvocationID == 0 ? width : -width);
    for (int at = 0; at <= clamp(steps, 1, 5); at++) {
        float share = 0.25 * float(at);
        vec4 place = gl_in[0].gl_Position + along * share;
        emit(place, mix(tint[0], tint[1], share));
        emit(place + across, tint[at & 1]);
        if (at == 1 + gl_PrimitiveIDIn) EndPrimitive();
    }
}
