// A progressive path tracer: triangles under a bounding volume hierarchy, a few spheres,
// three kinds of surface, and a sun that is sampled at every diffuse bounce.

#define PI 3.14159265f
#define FAR 1e30f
#define EPSILON 1e-3f
#define STACK_DEPTH 24

#define DIFFUSE 0
#define METAL 1
#define GLASS 2

cbuffer Frame : register(b0) {
    float3 Eye;
    float Aperture;
    float3 Forward;
    float FocusDistance;
    float3 Right;
    uint FrameIndex;
    float3 Up;
    uint Bounces;
    float3 SunDirection;
    uint SphereCount;
    float3 SunColor;
    uint Samples;
    uint2 Size;
}

struct Node {
    float3 low;
    uint first; // The left child, or a leaf's first triangle.
    float3 high;
    uint count; // Zero for an inner node.
};

struct Triangle {
    float3 corner;
    float3 edge1;
    float3 edge2;
    uint material;
};

struct Sphere {
    float3 center;
    float radius;
    uint material;
};

struct Material {
    float3 albedo;
    float roughness;
    float3 emission;
    float index;
    uint kind;
};

struct Ray {
    float3 origin;
    float3 direction;
};

struct Hit {
    float3 normal;
    float t;
    uint material;
};

StructuredBuffer<Node> Nodes : register(t0);
StructuredBuffer<Triangle> Triangles : register(t1);
StructuredBuffer<Sphere> Spheres : register(t2);
StructuredBuffer<Material> Materials : register(t3);
RWStructuredBuffer<float4> Image : register(u0);

float random(inout uint state) {
    state = state * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
    return float(((word >> 22) ^ word) >> 8) / 16777216.0f;
}

float2 random_in_disk(inout uint state) {
    float radius = sqrt(random(state));
    float angle = 2 * PI * random(state);
    return radius * float2(cos(angle), sin(angle));
}

float3 around(float3 normal, float3 local) {
    float3 helper = abs(normal.y) < 0.99f ? float3(0, 1, 0) : float3(1, 0, 0);
    float3 tangent = normalize(cross(helper, normal));
    return tangent * local.x + cross(normal, tangent) * local.y + normal * local.z;
}

float enter_box(Ray ray, float3 inverse, Node node, float limit) {
    float3 a = (node.low - ray.origin) * inverse;
    float3 b = (node.high - ray.origin) * inverse;
    float3 near = min(a, b);
    float3 far = max(a, b);
    float enter = max(max(near.x, near.y), max(near.z, 0.0f));
    float leave = min(min(far.x, far.y), min(far.z, limit));
    return enter <= leave ? enter : FAR;
}

void hit_triangle(Ray ray, Triangle face, inout Hit hit) {
    float3 p = cross(ray.direction, face.edge2);
    float determinant = dot(face.edge1, p);
    if (abs(determinant) < 1e-8f)
        return;
    float3 s = ray.origin - face.corner;
    float u = dot(s, p) / determinant;
    if (u < 0 || u > 1)
        return;
    float3 q = cross(s, face.edge1);
    float v = dot(ray.direction, q) / determinant;
    if (v < 0 || u + v > 1)
        return;
    float t = dot(face.edge2, q) / determinant;
    if (t > EPSILON && t < hit.t) {
        hit.t = t;
        hit.normal = normalize(cross(face.edge1, face.edge2));
        hit.material = face.material;
    }
}

void hit_sphere(Ray ray, Sphere sphere, inout Hit hit) {
    float3 offset = ray.origin - sphere.center;
    float b = dot(offset, ray.direction);
    float discriminant = b * b - dot(offset, offset) + sphere.radius * sphere.radius;
    if (discriminant < 0)
        return;
    float root = sqrt(discriminant);
    float t = -b - root > EPSILON ? -b - root : root - b;
    if (t > EPSILON && t < hit.t) {
        hit.t = t;
        hit.normal = (offset + t * ray.direction) / sphere.radius;
        hit.material = sphere.material;
    }
}

Hit trace(Ray ray, bool any_will_do) {
    Hit hit;
    hit.normal = float3(0, 0, 0);
    hit.t = FAR;
    hit.material = 0;
    for (uint s = 0; s < SphereCount; ++s)
        hit_sphere(ray, Spheres[s], hit);

    float3 inverse = 1.0f / ray.direction;
    uint stack[STACK_DEPTH];
    uint depth = 1;
    stack[0] = 0;
    while (depth > 0) {
        if (any_will_do && hit.t < FAR)
            break;
        Node node = Nodes[stack[--depth]];
        if (node.count > 0) {
            for (uint i = 0; i < node.count; ++i)
                hit_triangle(ray, Triangles[node.first + i], hit);
            continue;
        }
        float left = enter_box(ray, inverse, Nodes[node.first], hit.t);
        float right = enter_box(ray, inverse, Nodes[node.first + 1], hit.t);
        uint nearer = right < left ? 1 : 0;
        if (max(left, right) < FAR && depth < STACK_DEPTH)
            stack[depth++] = node.first + 1 - nearer;
        if (min(left, right) < FAR && depth < STACK_DEPTH)
            stack[depth++] = node.first + nearer;
    }
    return hit;
}

float3 fresnel(float3 head_on, float cosine) {
    return head_on + (1.0f - head_on) * pow(1.0f - saturate(cosine), 5.0f);
}

float3 microfacet_normal(float3 normal, float roughness, inout uint state) {
    float alpha = roughness * roughness;
    float u = random(state);
    float cosine = sqrt((1 - u) / (1 + (alpha * alpha - 1) * u));
    float sine = sqrt(max(1 - cosine * cosine, 0.0f));
    float angle = 2 * PI * random(state);
    return around(normal, float3(sine * cos(angle), sine * sin(angle), cosine));
}

float3 mirror(float3 direction, float3 normal) {
    return direction - 2 * dot(direction, normal) * normal;
}

float3 through_glass(float3 direction, float3 normal, float ratio, inout uint state) {
    float cosine = -dot(direction, normal);
    float k = 1 - ratio * ratio * (1 - cosine * cosine);
    float head_on = (1 - ratio) / (1 + ratio);
    if (k < 0 || random(state) < fresnel(float3(head_on * head_on, 0, 0), cosine).x)
        return mirror(direction, normal);
    return ratio * direction + (ratio * cosine - sqrt(k)) * normal;
}

float3 sunlight(float3 position, float3 normal) {
    float facing = dot(normal, SunDirection);
    if (facing <= 0)
        return float3(0, 0, 0);
    Ray shadow;
    shadow.origin = position;
    shadow.direction = SunDirection;
    return trace(shadow, true).t < FAR ? float3(0, 0, 0) : SunColor * (facing / PI);
}

float3 radiance(Ray ray, inout uint state) {
    float3 light = float3(0, 0, 0);
    float3 throughput = float3(1, 1, 1);
    for (uint bounce = 0; bounce < Bounces; ++bounce) {
        Hit hit = trace(ray, false);
        if (hit.t >= FAR) {
            float height = 0.5f * ray.direction.y + 0.5f;
            light += throughput * (float3(1, 1, 1) - height * float3(0.5f, 0.3f, 0));
            break;
        }
        Material material = Materials[hit.material];
        bool outside = dot(ray.direction, hit.normal) < 0;
        float3 normal = outside ? hit.normal : -hit.normal;
        ray.origin += hit.t * ray.direction;
        light += throughput * material.emission;

        if (material.kind == DIFFUSE) {
            throughput *= material.albedo;
            light += throughput * sunlight(ray.origin, normal);
            float2 disk = random_in_disk(state);
            ray.direction = around(normal, float3(disk, sqrt(saturate(1 - dot(disk, disk)))));
        } else if (material.kind == METAL) {
            float3 facet = microfacet_normal(normal, material.roughness, state);
            throughput *= fresnel(material.albedo, -dot(ray.direction, facet));
            ray.direction = mirror(ray.direction, facet);
            if (dot(ray.direction, normal) <= 0)
                break;
        } else {
            if (!outside)
                throughput *= exp((material.albedo - 1.0f) * hit.t);
            float ratio = outside ? 1 / material.index : material.index;
            ray.direction = through_glass(ray.direction, normal, ratio, state);
        }

        if (bounce >= 2) {
            float survival = max(throughput.x, max(throughput.y, throughput.z));
            if (random(state) >= survival)
                break;
            throughput /= survival;
        }
    }
    return light;
}

[numthreads(8, 8, 1)]
void main(uint3 pixel : SV_DispatchThreadID) {
    if (pixel.x >= Size.x || pixel.y >= Size.y)
        return;
    uint index = pixel.y * Size.x + pixel.x;
    uint state = index * 9781u + FrameIndex * 6271u;

    float3 sum = float3(0, 0, 0);
    for (uint i = 0; i < Samples; ++i) {
        float x = (pixel.x + random(state)) / Size.x * 2 - 1;
        float y = 1 - (pixel.y + random(state)) / Size.y * 2;
        float2 lens = Aperture * random_in_disk(state);
        Ray ray;
        ray.origin = Eye + Right * lens.x + Up * lens.y;
        ray.direction = normalize(Eye + (Forward + Right * x + Up * y) * FocusDistance - ray.origin);
        sum += radiance(ray, state);
    }
    Image[index] += float4(sum, float(Samples));
}
