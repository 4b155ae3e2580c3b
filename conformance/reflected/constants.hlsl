// -T cs_6_0
struct Light {
    float3 direction;
    float power;
    float2 range;
    float4 colors[2];
};

struct Scene {
    float2 origin;
    Light sun;
    int mode;
};

cbuffer Frame : register(b2, space1) {
    float3 eye;
    float2 jitter;
    float never_read;
    float4x4 view;
    float weights[5];
    Light lights[3];
    uint count;
};

cbuffer Placed {
    float first : packoffset(c2.y);
    float2 second : packoffset(c0.z);
};

ConstantBuffer<Scene> scene;
float exposure;
float unused_global;
RWBuffer<float4> results;

[numthreads(8, 4, 2)]
void main(uint index : SV_GroupIndex) {
    float sum = eye.y + jitter.x + weights[index] + lights[count].colors[1].z + view[1][2];
    results[index] = float4(sum + first, second.y, scene.sun.power, exposure);
}
