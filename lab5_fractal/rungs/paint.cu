/* From counts to colours. A count is a whole number and would show as bands. How far past the limit
 * the last z landed gives the fraction that joins them up. */
#include "plane.cuh"

constexpr int STOPS = 6;
constexpr float TURN = 6.2831853f;

/* Each palette is a closed loop of colours. */
static __device__ float3 from_palette(int palette, float position) {
    static constexpr unsigned loops[PALETTES][STOPS] = {
        {0x061033, 0x1556A8, 0x7FD0EE, 0xFFF8E4, 0xF7A521, 0x6E1E1B},  /* ocean */
        {0x14061F, 0x671A6B, 0xD5424A, 0xFFA23A, 0xFFF4B8, 0x8A4A5E},  /* ember */
        {0x04181C, 0x0E5F5A, 0x4DB57F, 0xF1F5B5, 0xC48A3A, 0x3F2A4A},  /* moss */
        {0xFFFFFF, 0xCCCCCC, 0x888888, 0x444444, 0x888888, 0xCCCCCC}}; /* paper */
    float along = (position - floorf(position)) * STOPS;
    int stop = min((int)along, STOPS - 1);
    float t = along - (float)stop;
    unsigned from = loops[palette][stop], to = loops[palette][(stop + 1) % STOPS];
    auto mix = [&](int shift) {
        return (1 - t) * float(from >> shift & 255) + t * float(to >> shift & 255);
    };
    return make_float3(mix(16), mix(8), mix(0));
}

/* Far out, a step raises |z| to the power n, so log log |z| rises by log n. A few more steps get z
 * there, where c no longer matters. */
static __device__ float smooth_escape(const fractal_call &call, uint32_t count, complex_f32 z,
                                      complex_f32 c) {
    float steps = (float)count, limit = exp2f(fminf(24, 60.0f / (float)call.power));
    for (int i = 0; i < 12 && norm(z) < limit * limit; i++, steps++)
        z = multiply_add(to_power(z, call.power - 1), z, c);
    float smooth = steps - logf(log2f(hypotf(z.re, z.im))) / logf((float)call.power);
    return isfinite(smooth) ? fmaxf(smooth, 0) : (float)count;
}

static __device__ float3 escape_colour(const fractal_call &call, int palette, int x, int y,
                                       uint32_t count, const float2 *end) {
    complex_f32 c = to_f32(constant_c(call, point_of(call, x, y)));
    float steps = end ? smooth_escape(call, count, {end->x, end->y}, c) : (float)count;
    /* Higher powers escape in fewer steps. The root keeps the bands apart where counts crowd. */
    float above = fabsf(steps - (float)call.count_floor) * log2f((float)call.power);
    return from_palette(palette, 0.09f * fmaxf(0, sqrtf(above) - 1.1f));
}

/* A hue for each root, darker the longer it took. Near a root each step squares the residual. */
static __device__ float3 newton_colour(const fractal_call &call, int palette, uint32_t count,
                                       const float2 *end) {
    float steps = (float)count, hue = 0.02f + 0.13f * (float)palette;
    if (end) {
        steps -= log2f(fminf(2, logf(fmaxf(end->x, 1e-30f)) / logf(1e-8f)));
        hue += roundf(end->y / TURN * (float)call.power) / (float)call.power;
    }
    float light = 0.16f + 0.84f * expf(-steps / (5.0f * (float)call.power)),
          pale = 0.75f * expf(-0.45f * steps);
    auto channel = [&](float phase) {
        float tint = 0.58f + 0.42f * cosf(TURN * (hue - phase));
        return 255 * light * (tint + pale * (1 - tint));
    };
    return make_float3(channel(0), channel(1.0f / 3), channel(2.0f / 3));
}

static __global__ void paint_kernel(const fractal_call call, int palette, uchar4 *image, int width,
                                    int rows) {
    int x = (int)(blockIdx.x * blockDim.x + threadIdx.x),
        y = (int)(blockIdx.y * blockDim.y + threadIdx.y);
    if (x >= width || y >= rows) return;
    int column = x / call.stride, row = y / call.stride;
    size_t i = (size_t)row * call.columns + column;
    uint32_t count = call.d_counts[i];
    const float2 *end = call.d_ends ? (const float2 *)call.d_ends + i : nullptr;
    float3 colour = count == 0            ? make_float3(0, 0, 0)
                    : call.kind == NEWTON ? newton_colour(call, palette, count, end)
                                          : escape_colour(call, palette, column, row, count, end);
    image[(size_t)(call.first_row + y) * width + x] =
        make_uchar4(lrintf(colour.x), lrintf(colour.y), lrintf(colour.z), 255);
}

int paint_fractal(const fractal_call *call, int palette, uint32_t *d_image, int width, int height) {
    int rows = call->rows * call->stride;
    if (rows > height - call->first_row) rows = height - call->first_row;
    paint_kernel<<<dim3(blocks_for(width, 32), blocks_for(rows, 8)), dim3(32, 8)>>>(
        *call, palette, (uchar4 *)d_image, width, rows);
    return LAUNCH_STATUS();
}
