/* Prints cuRAND's numbers, which rand.out has from a card. Rounded ones have digits to spare. */
#include <curand.h>
#include <curand_kernel.h>

#include "../../expect.h"

#define WORKS(call) EXPECT((call) == CURAND_STATUS_SUCCESS)

template <class State> __global__ void draw(double *out) {
    State state;
    curand_init(0x123456789ULL, threadIdx.x * 1000003ULL, 5 * threadIdx.x, &state);
    out += 8 * threadIdx.x;
    out[0] = curand(&state), out[1] = curand_uniform(&state),
    out[2] = curand_uniform_double(&state);
    out[3] = curand_normal(&state), out[4] = curand_normal(&state);
    skipahead(1001ULL, &state);
    out[5] = curand(&state), out[6] = curand_log_normal(&state, 0, 1);
    double sum = 0;
    for (int i = 0; i < 500; i++) sum += curand_poisson(&state, 100) + curand_normal_double(&state);
    out[7] = fabs(sum / 500 - 100) < 2;
}

template <class T>
static void show(const char *name, const std::vector<T> &values, size_t step = 1) {
    printf("%s", name);
    for (size_t i = 0; i < values.size(); i += step)
        printf(values[i] == floor(values[i]) ? " %.0f" : " %.3f", (double)values[i]);
    puts("");
}

template <class State> static void on_the_device(const char *name) {
    DeviceArray<double> out(16);
    draw<State><<<1, 2>>>(out.data);
    show(name, out.read());
}

template <class T, class Fill>
static void filled(const char *name, curandRngType_t type, unsigned offset, Fill fill) {
    curandGenerator_t generator;
    WORKS(curandCreateGenerator(&generator, type));
    if (type < CURAND_RNG_QUASI_DEFAULT) WORKS(curandSetPseudoRandomGeneratorSeed(generator, 1234));
    else WORKS(curandSetQuasiRandomGeneratorDimensions(generator, 2));
    WORKS(curandSetGeneratorOffset(generator, offset));
    DeviceArray<T> out(20000);
    WORKS(fill(generator, out.data, 5002));
    WORKS(fill(generator, out.data + 5002, 14998));
    show(name, out.read(), 2001);
    WORKS(curandDestroyGenerator(generator));
}

int main() {
    on_the_device<curandState>("xorwow");
    on_the_device<curandStatePhilox4_32_10_t>("philox");
    on_the_device<curandStateMRG32k3a>("mrg");
    filled<unsigned>("bits", CURAND_RNG_PSEUDO_DEFAULT, 4099, curandGenerate);
    filled<float>("uniform", CURAND_RNG_PSEUDO_DEFAULT, 0, curandGenerateUniform);
    filled<double>("double", CURAND_RNG_PSEUDO_DEFAULT, 0, curandGenerateUniformDouble);
    filled<float>("normal", CURAND_RNG_PSEUDO_DEFAULT, 0,
                  [](auto generator, float *out, size_t count) {
                      return curandGenerateNormal(generator, out, count, 1, 2);
                  });
    filled<unsigned>("sobol", CURAND_RNG_QUASI_SOBOL32, 3, curandGenerate);
}
