// Deferred shading with one shader for every material: layered procedural patterns, optional
// lobes chosen by feature bits, four kinds of light, fog, tone mapping and debug views.

#define PI 3.14159265f
#define LAYERS 3

#define HAS_CLEARCOAT 1u
#define HAS_SHEEN 2u
#define HAS_SUBSURFACE 4u
#define HAS_ANISOTROPY 8u
#define HAS_EMISSION 16u
#define IS_WET 32u
#define IS_TWO_SIDED 64u
#define IS_UNLIT 128u

cbuffer View : register(b0) {
    float3 Eye;
    uint LightCount;
    float3 SkyColor;
    float Exposure;
    float3 GroundColor;
    float Time;
    float3 FogColor;
    float FogDensity;
    uint FogMode;
    uint ToneCurve;
    uint DebugView;
    uint PixelCount;
}

struct Sample {
    float3 position;
    float3 normal;
    float3 tangent;
    float2 uv;
    uint material;
};

struct Layer {
    float3 color;
    float roughness;
    float scale;
    float opacity;
    uint pattern;
    uint blend;
};

struct Material {
    float3 color;
    float roughness;
    float3 accent;
    float metalness;
    float coat_roughness;
    float anisotropy;
    uint features;
    uint first_layer;
};

struct Light {
    float3 position;
    float range;
    float3 direction;
    float cone;
    float3 color;
    uint kind;
};

struct Surface {
    float3 position;
    float3 normal;
    float3 tangent;
    float3 view;
    float3 color;
    float roughness;
};

StructuredBuffer<Sample> Samples : register(t0);
StructuredBuffer<Material> Materials : register(t1);
StructuredBuffer<Layer> Layers : register(t2);
StructuredBuffer<Light> Lights : register(t3);
RWStructuredBuffer<float4> Image : register(u0);

float3 splat(float value) { return float3(value, value, value); }
float3 mix(float3 a, float3 b, float amount) { return a + (b - a) * amount; }
float luminance(float3 color) { return dot(color, float3(0.2126f, 0.7152f, 0.0722f)); }

float hash(int2 cell) {
    uint bits = uint(cell.x) * 374761393u + uint(cell.y) * 668265263u;
    bits = (bits ^ (bits >> 13)) * 1274126177u;
    return float(bits >> 8) / 16777216.0f;
}

float value_noise(float2 at) {
    int2 cell = int2(floor(at));
    float2 t = frac(at);
    t = t * t * (3.0f - 2.0f * t);
    return lerp(lerp(hash(cell), hash(cell + int2(1, 0)), t.x),
                lerp(hash(cell + int2(0, 1)), hash(cell + int2(1, 1)), t.x), t.y);
}

float clouds(float2 at) {
    float sum = 0;
    float weight = 0.5f;
    [loop] for (uint octave = 0; octave < 5; ++octave) {
        sum += weight * value_noise(at);
        at *= 2.03f;
        weight *= 0.5f;
    }
    return sum;
}

float cells(float2 at) {
    int2 home = int2(floor(at));
    float nearest = 2;
    [loop] for (int y = -1; y <= 1; ++y) {
        [unroll] for (int x = -1; x <= 1; ++x) {
            int2 cell = home + int2(x, y);
            float2 seed = float2(cell) + float2(hash(cell), hash(cell.yx + 17));
            nearest = min(nearest, length(seed - at));
        }
    }
    return saturate(nearest);
}

float pattern(uint kind, float2 at) {
    if (kind == 0)
        return float((int(floor(at.x)) + int(floor(at.y))) & 1);
    if (kind == 1)
        return 0.5f + 0.5f * sin(2 * PI * at.x + Time);
    if (kind == 2) {
        if ((int(floor(at.y)) & 1) != 0)
            at.x += 0.5f;
        float2 within = frac(at);
        return within.x < 0.05f || within.y < 0.1f ? 0.0f : 1.0f;
    }
    if (kind == 3)
        return clouds(at);
    if (kind == 4)
        return cells(at);
    return frac(length(at) + 0.3f * value_noise(at));
}

float overlay(float under, float over) {
    if (under < 0.5f)
        return 2 * under * over;
    return 1 - 2 * (1 - under) * (1 - over);
}

float3 blend(uint mode, float3 under, float3 over) {
    if (mode == 1)
        return under * over;
    if (mode == 2)
        return under + over - under * over;
    if (mode == 3)
        return float3(overlay(under.x, over.x), overlay(under.y, over.y), overlay(under.z, over.z));
    if (mode == 4)
        return abs(under - over);
    return over;
}

float distribution(float cosine, float alpha) {
    float d = cosine * cosine * (alpha * alpha - 1) + 1;
    return alpha * alpha / (PI * d * d);
}

float stretched_distribution(Surface surface, float3 halfway, float alpha, float anisotropy) {
    float along = max(alpha * (1 + anisotropy), 0.002f);
    float across = max(alpha * (1 - anisotropy), 0.002f);
    float3 v = float3(dot(surface.tangent, halfway) / along,
                      dot(cross(surface.normal, surface.tangent), halfway) / across,
                      dot(surface.normal, halfway));
    return 1 / (PI * along * across * dot(v, v) * dot(v, v));
}

float3 reflected(Surface surface, Material material, float3 to_light) {
    float3 halfway = normalize(to_light + surface.view);
    float facing = dot(surface.normal, to_light);
    float3 result = splat(0);
    if ((material.features & HAS_SUBSURFACE) != 0)
        result = material.accent * (saturate(0.4f - facing) * 0.25f / PI);
    if (facing <= 0)
        return result;

    float seen = max(dot(surface.normal, surface.view), 1e-4f);
    float peak = saturate(dot(surface.normal, halfway));
    float grazing = pow(1 - saturate(dot(surface.view, halfway)), 5.0f);
    float alpha = max(surface.roughness * surface.roughness, 0.002f);
    float facets;
    if ((material.features & HAS_ANISOTROPY) != 0)
        facets = stretched_distribution(surface, halfway, alpha, material.anisotropy);
    else
        facets = distribution(peak, alpha);
    float visibility = 0.5f / lerp(2 * facing * seen, facing + seen, alpha);
    float3 fresnel = mix(mix(splat(0.04f), surface.color, material.metalness), splat(1), grazing);
    float3 lobes = surface.color * ((1 - material.metalness) / PI) + fresnel * (facets * visibility);

    if ((material.features & HAS_SHEEN) != 0) {
        float fibres = (2 + 1 / alpha) * pow(max(1 - peak * peak, 0.01f), 0.5f / alpha) / (2 * PI);
        lobes += material.accent * (fibres / (4 * (facing + seen - facing * seen)));
    }
    if ((material.features & HAS_CLEARCOAT) != 0) {
        float coat = 0.04f + 0.96f * grazing;
        float coat_alpha = max(material.coat_roughness * material.coat_roughness, 0.002f);
        lobes = lobes * (1 - coat) + distribution(peak, coat_alpha) * coat * 0.25f;
    }
    return result + lobes * facing;
}

float arriving(Light light, float3 position, out float3 to_light) {
    to_light = -light.direction;
    if (light.kind == 0)
        return 1;
    float3 offset = light.position - position;
    if (light.kind == 3)
        offset += light.direction * clamp(-dot(offset, light.direction), -light.cone, light.cone);
    float squared = dot(offset, offset);
    if (squared > light.range * light.range)
        return 0;
    to_light = offset * rsqrt(squared);
    float window = saturate(1 - squared / (light.range * light.range));
    float strength = window * window / max(squared, 0.01f);
    if (light.kind == 2)
        strength *= saturate((-dot(to_light, light.direction) - light.cone) / (1 - light.cone));
    return strength;
}

float3 fogged(float3 color, float3 position) {
    float depth = FogDensity * length(position - Eye);
    if (FogMode == 1)
        return mix(color, FogColor, saturate(depth));
    if (FogMode == 2)
        return mix(FogColor, color, exp(-depth));
    if (FogMode == 3)
        return mix(FogColor, color, exp(-depth * exp(-max(position.y, 0.0f))));
    return color;
}

float3 tone_mapped(float3 color) {
    if (ToneCurve == 1)
        return color / (1 + luminance(color));
    if (ToneCurve == 2)
        return color * (2.51f * color + 0.03f) / (color * (2.43f * color + 0.59f) + 0.14f);
    if (ToneCurve == 3)
        return 1.0f - exp(-color);
    return color;
}

float to_srgb(float value) {
    if (value <= 0.0031308f)
        return 12.92f * value;
    return 1.055f * pow(value, 1 / 2.4f) - 0.055f;
}

[numthreads(64, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
    if (thread.x >= PixelCount)
        return;
    Sample pixel = Samples[thread.x];
    Material material = Materials[pixel.material];

    Surface surface;
    surface.position = pixel.position;
    surface.normal = normalize(pixel.normal);
    surface.tangent = normalize(pixel.tangent);
    surface.view = normalize(Eye - pixel.position);
    surface.color = material.color;
    surface.roughness = material.roughness;
    if ((material.features & IS_TWO_SIDED) != 0 && dot(surface.normal, surface.view) < 0)
        surface.normal = -surface.normal;

    [unroll] for (uint i = 0; i < LAYERS; ++i) {
        Layer layer = Layers[material.first_layer + i];
        if (layer.opacity > 0) {
            float amount = layer.opacity * pattern(layer.pattern, pixel.uv * layer.scale);
            surface.color = mix(surface.color, blend(layer.blend, surface.color, layer.color), amount);
            surface.roughness = lerp(surface.roughness, layer.roughness, amount);
        }
    }
    if ((material.features & IS_WET) != 0) {
        float puddle = saturate(surface.normal.y) * value_noise(pixel.position.xz);
        surface.color *= 1 - 0.6f * puddle;
        surface.roughness *= 1 - puddle;
    }

    float3 color = surface.color;
    if ((material.features & IS_UNLIT) == 0) {
        color *= mix(GroundColor, SkyColor, 0.5f + 0.5f * surface.normal.y);
        for (uint l = 0; l < LightCount; ++l) {
            Light light = Lights[l];
            float3 to_light;
            float strength = arriving(light, surface.position, to_light);
            if (strength > 0)
                color += light.color * strength * reflected(surface, material, to_light);
        }
    }
    if ((material.features & HAS_EMISSION) != 0)
        color += material.accent;
    color = saturate(tone_mapped(fogged(color, surface.position) * Exposure));

    if (DebugView == 1)
        color = surface.color;
    else if (DebugView == 2)
        color = 0.5f + 0.5f * surface.normal;
    else if (DebugView == 3)
        color = splat(surface.roughness);
    Image[thread.x] = float4(to_srgb(color.x), to_srgb(color.y), to_srgb(color.z), 1);
}
