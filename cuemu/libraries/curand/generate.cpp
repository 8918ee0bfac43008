/* cuRAND's calls for the host. Every pseudo-random type draws from XORWOW in NVIDIA's default
 * order: 4096 sequences take turns to give a number, or a pair of normal ones. */
#include <memory>

#include "../../runtime/handles.h"
#include "../../runtime/library_call.h"
#include "include/cuemu/generators.h"
#include "include/curand.h"
#include "sobol.h"

using namespace cuemu;

namespace {

constexpr size_t SEQUENCES = 4096;

/* What has been drawn since the seed or the offset was last set. */
struct Draws {
    unsigned long long seed = 0, offset = 0;
    std::vector<curandStateXORWOW> states = {};

    curandStateXORWOW &next() {
        for (size_t i = states.size(); i < SEQUENCES; i++)
            states.emplace_back(seed, i, (offset + SEQUENCES - 1 - i) / SEQUENCES);
        return states[offset++ % SEQUENCES];
    }
};

} // namespace

struct curandGenerator_st {
    curandRngType_t type;
    bool is_for_host;
    cudaStream_t stream = nullptr;
    unsigned long long seed = 0, offset = 0;
    unsigned dimensions = 1;
    std::shared_ptr<Draws> draws = std::make_shared<Draws>(); /* queued work may outlive the rest */

    bool is_quasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
};

namespace {

using Generators = Handles<curandGenerator_st>;

curandStatus_t create(curandGenerator_t *generator, curandRngType_t type, bool is_for_host) {
    for (int known : {100, 101, 121, 141, 142, 161, 200, 201, 203})
        if (type == known)
            return Generators::all().create(generator, {type, is_for_host})
                       ? CURAND_STATUS_INITIALIZATION_FAILED
                       : CURAND_STATUS_SUCCESS;
    return CURAND_STATUS_TYPE_ERROR;
}

curandStatus_t check(curandGenerator_t generator) {
    return Generators::all().has(generator) ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t restart(curandGenerator_t generator) {
    generator->draws = std::make_shared<Draws>(Draws{generator->seed, generator->offset});
    return CURAND_STATUS_SUCCESS;
}

/* All of the first dimension, then all of the second, and so on. */
template <class Word, class T, class Draw>
void fill_quasi(Draws &draws, unsigned dimensions, T *out, size_t count, Draw draw) {
    for (size_t dimension = 0; dimension < dimensions; dimension++) {
        Sobol<Word> state(&sobol_directions(Word{})[dimension * Sobol<Word>::BITS],
                          (Word)draws.offset);
        for (size_t i = 0; i < count / dimensions; i++) *out++ = (T)draw(state);
    }
    draws.offset += count / dimensions;
}

/* `draw` takes one number from a state. A sequence gives `together` of them in its turn. */
template <class T, class Draw>
curandStatus_t generate(const char *call, curandGenerator_t generator, T *out, size_t count,
                        size_t together, Draw draw) {
    if (curandStatus_t status = check(generator)) return status;
    if (count % (generator->is_quasi() ? generator->dimensions : together))
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    auto fill = [=, own = *generator] {
        if (own.type == CURAND_RNG_QUASI_SOBOL64)
            return fill_quasi<unsigned long long>(*own.draws, own.dimensions, out, count, draw);
        if (own.is_quasi())
            return fill_quasi<unsigned>(*own.draws, own.dimensions, out, count, draw);
        for (size_t i = 0; i < count;) {
            curandStateXORWOW &state = own.draws->next();
            for (size_t k = 0; k < together; k++) out[i++] = (T)draw(state);
        }
    };
    if (generator->is_for_host) return fill(), CURAND_STATUS_SUCCESS;
    return call_library(call, generator->stream, {writes("the output", out, count * sizeof(T))},
                        fill)
               ? CURAND_STATUS_PREEXISTING_FAILURE
               : CURAND_STATUS_SUCCESS;
}

template <class Vectors, class Word>
curandStatus_t get_directions(Vectors **vectors, bool is_known_set) {
    if (!vectors || !is_known_set) return CURAND_STATUS_OUT_OF_RANGE;
    *vectors = reinterpret_cast<Vectors *>(sobol_directions(Word{}));
    return CURAND_STATUS_SUCCESS;
}

} // namespace

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type) {
    return create(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type) {
    return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    if (curandStatus_t status = check(generator)) return status;
    Generators::all().destroy(generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    if (curandStatus_t status = check(generator)) return status;
    generator->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
    if (curandStatus_t status = check(generator)) return status;
    if (generator->is_quasi()) return CURAND_STATUS_TYPE_ERROR;
    generator->seed = seed;
    return restart(generator);
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
    if (curandStatus_t status = check(generator)) return status;
    generator->offset = offset;
    return restart(generator);
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
    if (curandStatus_t status = check(generator)) return status;
    return generator->is_quasi() == (order == CURAND_ORDERING_QUASI_DEFAULT)
               ? restart(generator)
               : CURAND_STATUS_OUT_OF_RANGE;
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned dimensions) {
    if (curandStatus_t status = check(generator)) return status;
    if (!generator->is_quasi()) return CURAND_STATUS_TYPE_ERROR;
    if (dimensions < 1 || dimensions > SOBOL_DIMENSIONS) return CURAND_STATUS_OUT_OF_RANGE;
    generator->dimensions = dimensions;
    return restart(generator);
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) { return check(generator); }

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *out, size_t count) {
    if (!check(generator) && generator->type == CURAND_RNG_QUASI_SOBOL64)
        return CURAND_STATUS_TYPE_ERROR;
    return generate(__func__, generator, out, count, 1, [](auto &state) { return state.bits(); });
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *out,
                                      size_t count) {
    if (!check(generator) && generator->type != CURAND_RNG_QUASI_SOBOL64)
        return CURAND_STATUS_TYPE_ERROR;
    return generate(__func__, generator, out, count, 1, [](auto &state) { return state.bits(); });
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out, size_t count) {
    return generate(__func__, generator, out, count, 1,
                    [](auto &state) { return state.uniform(); });
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t count) {
    return generate(__func__, generator, out, count, 1,
                    [](auto &state) { return state.uniform_double(); });
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *out, size_t count,
                                    float mean, float deviation) {
    return generate(__func__, generator, out, count, 2,
                    [=](auto &state) { return mean + deviation * state.normal(); });
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                          double mean, double deviation) {
    return generate(__func__, generator, out, count, 2,
                    [=](auto &state) { return mean + deviation * state.normal_double(); });
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *out, size_t count,
                                       float mean, float deviation) {
    return generate(__func__, generator, out, count, 2,
                    [=](auto &state) { return expf(mean + deviation * state.normal()); });
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                             double mean, double deviation) {
    return generate(__func__, generator, out, count, 2,
                    [=](auto &state) { return exp(mean + deviation * state.normal_double()); });
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned *out, size_t count,
                                     double lambda) {
    if (!(lambda > 0 && lambda <= 400000)) return CURAND_STATUS_OUT_OF_RANGE;
    if (!check(generator) && generator->is_quasi()) return CURAND_STATUS_TYPE_ERROR;
    return generate(__func__, generator, out, count, 1,
                    [=](auto &state) { return poisson(state, lambda); });
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t **vectors,
                                           curandDirectionVectorSet_t set) {
    return get_directions<curandDirectionVectors32_t, unsigned>(
        vectors, set == CURAND_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t **vectors,
                                           curandDirectionVectorSet_t set) {
    return get_directions<curandDirectionVectors64_t, unsigned long long>(
        vectors, set == CURAND_DIRECTION_VECTORS_64_JOEKUO6);
}
