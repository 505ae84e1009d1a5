#version 450
#extension GL_KHR_shader_subgroup_ballot : require

// Each invocation counts the members of its subgroup, whatever the driver says that there are.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Memory {
    uint sizes[];
};

void main() {
    const ivec4 members = bitCount(subgroupBallot(true));
    sizes[gl_GlobalInvocationID.x] = members.x + members.y + members.z + members.w;
}
