// A neural texture: a position's frequency encoding goes through a perceptron with two hidden
// layers. Every loop is unrolled, so that the activations stay in registers.

#define OCTAVES 4
#define INPUTS (4 * OCTAVES)
#define HIDDEN 32
#define OUTPUTS 4

// A layer is its rows of weights, four to an element, followed by its biases.
#define LAYER_SIZE(inputs, outputs) (((inputs) + 1) * (outputs) / 4)

cbuffer Target : register(b0) {
    uint2 Size;
    float Leak;
}

StructuredBuffer<float4> Weights : register(t0);
RWStructuredBuffer<float4> Image : register(u0);

#define LAYER(input, inputs, output, outputs, first)                                   \
    [unroll] for (uint row = 0; row < outputs; ++row) {                                \
        float sum = Weights[first + inputs * outputs / 4 + row / 4][row % 4];          \
        [unroll] for (uint column = 0; column < inputs; column += 4) {                 \
            float4 weights = Weights[first + (row * inputs + column) / 4];             \
            sum += weights.x * input[column] + weights.y * input[column + 1]           \
                 + weights.z * input[column + 2] + weights.w * input[column + 3];      \
        }                                                                              \
        output[row] = max(sum, sum * Leak);                                            \
    }

[numthreads(8, 8, 1)]
void main(uint3 pixel : SV_DispatchThreadID) {
    if (pixel.x >= Size.x || pixel.y >= Size.y)
        return;
    float2 position = (float2(pixel.xy) + 0.5f) / float2(Size);

    float encoded[INPUTS];
    [unroll] for (uint octave = 0; octave < OCTAVES; ++octave) {
        float2 angle = position * (3.14159265f * float(1u << octave));
        encoded[4 * octave] = sin(angle.x);
        encoded[4 * octave + 1] = cos(angle.x);
        encoded[4 * octave + 2] = sin(angle.y);
        encoded[4 * octave + 3] = cos(angle.y);
    }

    const uint second = LAYER_SIZE(INPUTS, HIDDEN);
    const uint third = second + LAYER_SIZE(HIDDEN, HIDDEN);
    float first_layer[HIDDEN];
    float second_layer[HIDDEN];
    float color[OUTPUTS];
    { LAYER(encoded, INPUTS, first_layer, HIDDEN, 0) }
    { LAYER(first_layer, HIDDEN, second_layer, HIDDEN, second) }
    { LAYER(second_layer, HIDDEN, color, OUTPUTS, third) }

    float4 logits = float4(color[0], color[1], color[2], color[3]);
    Image[pixel.y * Size.x + pixel.x] = 1.0f / (1.0f + exp(-logits));
}
