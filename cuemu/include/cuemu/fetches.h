/* Reading textures, and reading and writing surfaces, in device code. */
#pragma once

#include "checks.h"
#include "textures.h"
#include "threads.h"

namespace cuemu {

struct Fetch {
    enum Kind { indexed, filtered, gathered, cube } kind;
    int dimensions;
    float at[3];
    int index; /* of the element, the layer or the channel */
};

/* As from a card, four channels come back, each a float or a whole number of 32 bits. */
struct Texel {
    unsigned channels[4];
};
/* `watch`, if there is one, is told of each read. */
Texel read_texture(cudaTextureObject_t texture, const Fetch &where,
                   void (*watch)(const void *, size_t));

template <class T> CUEMU_UNWATCHED T fetch(cudaTextureObject_t texture, Fetch where) {
    using Number = Channel<T>;
    static_assert(!__is_class(Number) && sizeof(Number) <= 4 && sizeof(T) != 3 * sizeof(Number),
                  "cuemu: a texture gives 1, 2 or 4 floats, or whole numbers of up to 32 bits");
#ifdef __CUEMU_CHECK__
    Texel texel = read_texture(texture, where, note_read);
#else
    Texel texel = read_texture(texture, where, nullptr);
#endif
    T value;
    for (unsigned i = 0; i < sizeof(T) / sizeof(Number); i++)
        ((Number *)&value)[i] = (Number)0.5 != 0
                                    ? (Number) __builtin_bit_cast(float, texel.channels[i])
                                    : (Number)texel.channels[i];
    return value;
}

/* `x` is in bytes. Null for a place outside, which reads as 0. */
void *surface_address(cudaSurfaceObject_t surface, int x, int y, int z, size_t bytes,
                      cudaSurfaceBoundaryMode edge);

} // namespace cuemu

#define CUEMU_LIST(...) __VA_ARGS__
#define CUEMU_FETCH(name, parameters, ...)                                                         \
    template <class T> T name(cudaTextureObject_t texture, CUEMU_LIST parameters) {                \
        return cuemu::fetch<T>(texture, {cuemu::Fetch::__VA_ARGS__});                              \
    }                                                                                              \
    template <class T> void name(T *value, cudaTextureObject_t texture, CUEMU_LIST parameters) {   \
        *value = cuemu::fetch<T>(texture, {cuemu::Fetch::__VA_ARGS__});                            \
    }
CUEMU_FETCH(tex1Dfetch, (int i), indexed, 1, {}, i)
CUEMU_FETCH(tex1D, (float x), filtered, 1, {x}, 0)
CUEMU_FETCH(tex2D, (float x, float y), filtered, 2, {x, y}, 0)
CUEMU_FETCH(tex3D, (float x, float y, float z), filtered, 3, {x, y, z}, 0)
CUEMU_FETCH(tex1DLayered, (float x, int layer), filtered, 1, {x}, layer)
CUEMU_FETCH(tex2DLayered, (float x, float y, int layer), filtered, 2, {x, y}, layer)
CUEMU_FETCH(tex2Dgather, (float x, float y, int channel = 0), gathered, 2, {x, y}, channel)
CUEMU_FETCH(texCubemap, (float x, float y, float z), cube, 2, {x, y, z}, 0)
CUEMU_FETCH(texCubemapLayered, (float x, float y, float z, int layer), cube, 2, {x, y, z}, layer)
#undef CUEMU_FETCH

#define CUEMU_SURFACE(name, parameters, ...)                                                       \
    template <class T>                                                                             \
    void name##read(T *value, cudaSurfaceObject_t surface, CUEMU_LIST parameters,                  \
                    cudaSurfaceBoundaryMode edge = cudaBoundaryModeTrap) {                         \
        T *at = (T *)cuemu::surface_address(surface, __VA_ARGS__, sizeof(T), edge);                \
        *value = at ? *at : T();                                                                   \
    }                                                                                              \
    template <class T>                                                                             \
    T name##read(cudaSurfaceObject_t surface, CUEMU_LIST parameters,                               \
                 cudaSurfaceBoundaryMode edge = cudaBoundaryModeTrap) {                            \
        T *at = (T *)cuemu::surface_address(surface, __VA_ARGS__, sizeof(T), edge);                \
        return at ? *at : T();                                                                     \
    }                                                                                              \
    template <class T>                                                                             \
    void name##write(T value, cudaSurfaceObject_t surface, CUEMU_LIST parameters,                  \
                     cudaSurfaceBoundaryMode edge = cudaBoundaryModeTrap) {                        \
        if (T *at = (T *)cuemu::surface_address(surface, __VA_ARGS__, sizeof(T), edge))            \
            *at = value;                                                                           \
    }
CUEMU_SURFACE(surf1D, (int x), x, 0, 0)
CUEMU_SURFACE(surf2D, (int x, int y), x, y, 0)
CUEMU_SURFACE(surf3D, (int x, int y, int z), x, y, z)
CUEMU_SURFACE(surf1DLayered, (int x, int layer), x, 0, layer)
CUEMU_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)
#undef CUEMU_SURFACE
#undef CUEMU_LIST
