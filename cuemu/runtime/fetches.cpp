/* A card's texture unit: from coordinates to texels, and the filter between them. */
#include "../include/cuemu/fetches.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "../include/cuemu/narrowing.h"
#include "block.h"
#include "textures.h"

namespace cuemu {
namespace {

/* A filter's weights have eight bits. */
constexpr int WEIGHT_STEPS = 256;
constexpr int OUTSIDE = -1;

/* A texel, as the processor can keep it in one register. */
using Words = unsigned __attribute__((vector_size(sizeof(Texel))));
using Floats = float __attribute__((vector_size(sizeof(Texel))));
using Watch = void (*)(const void *, size_t);

/* The two texels that a coordinate lies between, and the second one's weight. */
struct Between {
    int index[2];
    int weight; /* in steps */
};

inline int addressed(long index, long size, cudaTextureAddressMode mode) {
    if (index >= 0 && index < size) return (int)index;
    if (mode == cudaAddressModeBorder) return OUTSIDE;
    if (mode == cudaAddressModeClamp) return index < 0 ? 0 : (int)size - 1;
    long period = mode == cudaAddressModeWrap ? size : 2 * size;
    index = (index % period + period) % period;
    return (int)(index < size ? index : period - 1 - index);
}

/* The C library's floor is a call, on processors that g++ must allow for. */
inline long rounded_down(double x) { return (long)x - ((double)(long)x > x); }

inline Between locate(float at, int size, bool is_normalized, cudaTextureAddressMode mode,
                      bool is_linear) {
    if (!is_normalized && mode != cudaAddressModeBorder) mode = cudaAddressModeClamp;
    double x = is_normalized ? (double)at * size : at;
    if (!(std::fabs(x) < 1e15)) x = std::isnan(x) ? 0 : std::copysign(1e15, x);
    if (!is_linear) return {{addressed(rounded_down(x), size, mode), OUTSIDE}, 0};
    long steps = rounded_down((x - 0.5) * WEIGHT_STEPS + 0.5), first = steps >> 8;
    return {{addressed(first, size, mode), addressed(first + 1, size, mode)}, (int)(steps & 255)};
}

unsigned bits_of(float x) { return __builtin_bit_cast(unsigned, x); }

unsigned read_channel(const Image &image, const char *at) {
    int bits = image.format.x;
    unsigned raw = 0;
    if (bits == 32) return memcpy(&raw, at, 4), raw;
    raw = bits == 8 ? *reinterpret_cast<const unsigned char *>(at)
                    : *reinterpret_cast<const unsigned short *>(at);
    if (image.format.f == cudaChannelFormatKindFloat) return bits_of(widened(raw, 10));
    bool is_signed = image.format.f == cudaChannelFormatKindSigned;
    int whole = is_signed ? (int)(raw << (32 - bits)) >> (32 - bits) : (int)raw;
    if (image.reading.readMode == cudaReadModeElementType) return whole;
    return bits_of(std::max((float)whole / (float)((1 << (bits - is_signed)) - 1), -1.0F));
}

Words convert(const Image &image, const char *at) {
    Words texel = {};
    size_t channel_bytes = image.format.x / 8;
    for (size_t i = 0; i * channel_bytes < image.texel_bytes; i++)
        texel[i] = at ? read_channel(image, at + i * channel_bytes)
                      : bits_of(image.reading.borderColor[i]);
    return texel;
}

__attribute__((always_inline)) inline Words read_texel(const Image &image, int x, int y, int z,
                                                       Watch watch) {
    if (x == OUTSIDE || y == OUTSIDE || z == OUTSIDE) return convert(image, nullptr);
    const char *at =
        image.start + ((size_t)z * image.size[1] + y) * image.pitch + x * image.texel_bytes;
    if (watch) watch(at, image.texel_bytes);
    bool is_one_word = image.format.x == 32 && image.texel_bytes == 4;
    return is_one_word ? Words{*reinterpret_cast<const unsigned *>(at)} : convert(image, at);
}

/* Each axis splits the weight so far, and every share is again a whole number of steps. */
inline int share(int weight, const Between &axis, int side, bool tie_goes_down = false) {
    int second = (weight * axis.weight + WEIGHT_STEPS / 2 - tie_goes_down) / WEIGHT_STEPS;
    return side ? second : weight - second;
}

Words filter(const Image &image, const Between (&along)[3], Watch watch) {
    Floats sums = {};
    for (int z = 0; z <= (along[2].weight != 0); z++) {
        for (int x = 0; x <= (along[0].weight != 0); x++) {
            int column = share(share(WEIGHT_STEPS, along[2], z), along[0], x);
            for (int y = 0; y <= (along[1].weight != 0); y++) {
                int weight = share(column, along[1], y, x == 0);
                if (weight == 0) continue;
                Words texel = read_texel(image, along[0].index[x], along[1].index[y],
                                         along[2].index[z], watch);
                sums += (float)weight / WEIGHT_STEPS * (Floats)texel;
            }
        }
    }
    return (Words)sums;
}

/* The face that a direction points to, and the place on it. */
Fetch onto_face(const Fetch &direction) {
    auto [x, y, z] = direction.at;
    float most = std::max({std::fabs(x), std::fabs(y), std::fabs(z)});
    int face = std::fabs(z) == most ? 4 + (z < 0) : std::fabs(y) == most ? 2 + (y < 0) : x < 0;
    const float across[] = {-z, z, x, x, x, -x}, down[] = {-y, -y, z, -z, -y, -y};
    return {Fetch::cube,
            2,
            {(across[face] / most + 1) / 2, (down[face] / most + 1) / 2, 0},
            6 * direction.index + face};
}

Words sample(const Image &image, const Fetch &where, Watch watch) {
    bool is_gather = where.kind == Fetch::gathered,
         is_linear = image.reading.filterMode == cudaFilterModeLinear;
    auto on_axis = [&](int axis) {
        return locate(where.at[axis], image.size[axis],
                      where.kind == Fetch::cube || image.reading.normalizedCoords,
                      image.reading.addressMode[axis], is_linear || is_gather);
    };
    int layer = is_gather ? 0 : (int)std::min<unsigned>(where.index, image.size[2] - 1);
    /* A single row is read at y = 0, where a border shows. */
    const Between along[3] = {on_axis(0), on_axis(1),
                              where.dimensions == 3 ? on_axis(2) : Between{{layer, layer}, 0}};
    if (is_gather) {
        auto corner = [&](int right, int lower) {
            return read_texel(image, along[0].index[right], along[1].index[lower], 0,
                              watch)[where.index & 3];
        };
        return Words{corner(0, 1), corner(1, 1), corner(1, 0), corner(0, 0)};
    }
    return is_linear && (along[0].weight || along[1].weight || along[2].weight)
               ? filter(image, along, watch)
               : read_texel(image, along[0].index[0], along[1].index[0], along[2].index[0], watch);
}

} // namespace

__attribute__((flatten)) Texel read_texture(cudaTextureObject_t texture, const Fetch &where,
                                            Watch watch) {
    const Image &image = image_of(texture, false);
    Words texel = {};
    if (where.kind == Fetch::cube) texel = sample(image, onto_face(where), watch);
    else if (where.kind != Fetch::indexed) texel = sample(image, where, watch);
    else if (where.index >= 0 && where.index < image.size[0])
        texel = read_texel(image, where.index, 0, 0, watch);
    return __builtin_bit_cast(Texel, texel);
}

void *surface_address(cudaSurfaceObject_t surface, int x, int y, int z, size_t bytes,
                      cudaSurfaceBoundaryMode edge) {
    const Image &image = image_of(surface, true);
    if (x % (int)bytes)
        Block::running().abandon(
            cudaErrorMisalignedAddress,
            "a surface's x is in bytes, and must be a multiple of the element's size");
    int at[] = {x, y, z};
    const int last[] = {(int)image.pitch - (int)bytes, image.size[1] - 1, image.size[2] - 1};
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] >= 0 && at[axis] <= last[axis]) continue;
        if (edge == cudaBoundaryModeZero) return nullptr;
        if (edge == cudaBoundaryModeTrap || last[axis] < 0)
            Block::running().abandon(cudaErrorIllegalAddress, "it uses a place outside a surface");
        at[axis] = std::clamp(at[axis], 0, last[axis]);
    }
    return image.start + ((size_t)at[2] * image.size[1] + at[1]) * image.pitch + at[0];
}

} // namespace cuemu
