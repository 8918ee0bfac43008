/* cuRAND's generators, for its device calls and its host calls alike. */
#pragma once

#include <cuda_runtime.h>
#include <math.h>

namespace cuemu {

/* Both lie in (0, 1]. */
inline float unit_float(unsigned bits) { return (float)bits * 0x1p-32f + 0x1p-33f; }
inline double unit_double(unsigned bits) { return bits * 0x1p-32 + 0x1p-32; }

/* What a generator makes of its bits(). Box and Muller's method gives two normal numbers at once.
 */
template <class Generator> struct Distributions {
    float uniform() { return unit_float(self().bits()); }
    double fine_uniform() {
        unsigned long long low = self().bits(), high = self().bits();
        return (double)(low ^ high << 21) * 0x1p-53 + 0x1p-54;
    }
    double uniform_double() { return fine_uniform(); }

    float2 normal_pair() {
        float radius = sqrtf(-2 * logf(self().uniform())), angle = self().uniform() * 6.2831855f;
        return {radius * sinf(angle), radius * cosf(angle)};
    }
    double2 normal_double_pair() {
        double radius = sqrt(-2 * log(self().fine_uniform())),
               angle = self().fine_uniform() * 2 * M_PI;
        return {radius * sin(angle), radius * cos(angle)};
    }
    float normal() {
        if (!(has_spare = !has_spare)) return spare;
        float2 pair = normal_pair();
        return spare = pair.y, pair.x;
    }
    double normal_double() {
        if (!(has_spare_double = !has_spare_double)) return spare_double;
        double2 pair = normal_double_pair();
        return spare_double = pair.y, pair.x;
    }

    Generator &self() { return static_cast<Generator &>(*this); }
    int has_spare, has_spare_double;
    float spare, unused;
    double spare_double;
};

/* The jumps are in jumps.cpp. They take and give values, so the checker sees the state being used.
 */
struct XorwowWords {
    unsigned word[5];
};
XorwowWords jump(XorwowWords words, unsigned long long sequences, unsigned long long steps);

struct MrgWords {
    unsigned word[2][3];
};
constexpr long long MRG_MODULI[2] = {4294967087, 4294944443};
MrgWords jump(MrgWords words, unsigned long long sequences, unsigned long long steps);

double inverse_normal(double probability);

/* Counts arrivals in pieces of lambda that are small enough for the product not to underflow. */
template <class Generator> unsigned poisson(Generator &generator, double lambda) {
    if (lambda > 4000) return (unsigned)lround(lambda + sqrt(lambda) * generator.normal_double());
    unsigned count = 0;
    for (int done = 0; done < lambda; done += 64) {
        float product = expf((float)fmin(lambda - done, 64));
        while ((product *= generator.uniform()) > 1) count++;
    }
    return count;
}

/* Sobol's points, in the order of a Gray code. */
template <class Word> struct Sobol {
    static constexpr int BITS = 8 * sizeof(Word);

    Sobol() = default;
    Sobol(const Word *vectors, Word offset) : index(0), point(0) {
        for (int bit = 0; bit < BITS; bit++) directions[bit] = vectors[bit];
        skip(0, offset);
    }
    void skip(unsigned long long /*sequences*/, unsigned long long steps) {
        index += (Word)steps, point = 0;
        for (Word code = index ^ index >> 1; code; code &= code - 1)
            point ^= directions[__builtin_ctzll(code)];
    }
    Word bits() {
        Word now = point;
        point ^= directions[++index ? __builtin_ctzll(index) : BITS - 1];
        return now;
    }
    float uniform() { return unit_float((unsigned)(bits() >> (BITS - 32))); }
    double uniform_double() { return BITS == 32 ? unit_double((unsigned)bits()) : middle(); }
    float normal() { return (float)normal_double(); }
    double normal_double() { return inverse_normal(middle()); }
    double middle() {
        return BITS == 32 ? (bits() + 0.5) * 0x1p-32 : (double)(bits() >> 11) * 0x1p-53 + 0x1p-54;
    }

    Word index, point, directions[BITS];
};

} // namespace cuemu

/* Marsaglia's xorshift with a Weyl sequence added. Its sequences are 2^67 steps apart. */
struct curandStateXORWOW : cuemu::Distributions<curandStateXORWOW> {
    curandStateXORWOW() = default;
    curandStateXORWOW(unsigned long long seed, unsigned long long sequence,
                      unsigned long long offset)
        : Distributions{} {
        unsigned a = ((unsigned)seed ^ 0xaad26b49) * 1099087573,
                 b = ((unsigned)(seed >> 32) ^ 0xf7dcefdd) * 2591861531U;
        v = {{123456789 + a, 362436069 ^ a, 521288629 + b, 88675123 ^ b, 5783321 + a}};
        d = 6615241 + a + b;
        skip(sequence, offset);
    }
    void skip(unsigned long long sequences, unsigned long long steps) {
        cuemu::XorwowWords words = v;
        words = cuemu::jump(words, sequences, steps);
        v = words, d += 362437 * (unsigned)steps;
    }
    unsigned bits() {
        unsigned *w = v.word, t = w[0] ^ w[0] >> 2;
        w[0] = w[1], w[1] = w[2], w[2] = w[3], w[3] = w[4];
        w[4] ^= w[4] << 4 ^ t ^ t << 1;
        return w[4] + (d += 362437);
    }

    unsigned d;
    cuemu::XorwowWords v;
};

/* Salmon and others' Philox: ten rounds of a cipher turn a counter into four numbers. */
struct curandStatePhilox4_32_10 : cuemu::Distributions<curandStatePhilox4_32_10> {
    curandStatePhilox4_32_10() = default;
    curandStatePhilox4_32_10(unsigned long long seed, unsigned long long first_sequence,
                             unsigned long long offset)
        : Distributions{}, key(seed), sequence(0), position(0) {
        skip(first_sequence, offset);
    }
    void skip(unsigned long long sequences, unsigned long long steps) {
        sequence += sequences, position += steps;
        unsigned a = (unsigned)(position >> 2), b = (unsigned)(position >> 34),
                 c = (unsigned)sequence, d = (unsigned)(sequence >> 32);
        for (unsigned round = 0; round < 10; round++) {
            unsigned long long first = 0xD2511F53ULL * a, second = 0xCD9E8D57ULL * c;
            a = (unsigned)(second >> 32) ^ b ^ ((unsigned)key + round * 0x9E3779B9),
            b = (unsigned)second;
            c = (unsigned)(first >> 32) ^ d ^ ((unsigned)(key >> 32) + round * 0xBB67AE85),
            d = (unsigned)first;
        }
        output[0] = a, output[1] = b, output[2] = c, output[3] = d;
    }
    unsigned bits() {
        unsigned now = output[position++ % 4];
        if (position % 4 == 0) skip(0, 0);
        return now;
    }
    double uniform_double() { return cuemu::unit_double(bits()); }

    unsigned long long key, sequence, position;
    unsigned output[4];
};

/* L'Ecuyer's two recurrences of order three. Its sequences are 2^76 steps apart. */
struct curandStateMRG32k3a : cuemu::Distributions<curandStateMRG32k3a> {
    curandStateMRG32k3a() = default;
    curandStateMRG32k3a(unsigned long long seed, unsigned long long sequence,
                        unsigned long long offset)
        : Distributions{} {
        long long halves[2] = {(unsigned)seed ^ 0x55555555, (unsigned)(seed >> 32) ^ 0xAAAAAAAA};
        for (int i = 0; i < 6; i++)
            s.word[i / 3][i % 3] =
                (unsigned)(12345 * (seed ? halves[i % 2] : 1) % cuemu::MRG_MODULI[i / 3]);
        skip(sequence, offset);
    }
    void skip(unsigned long long sequences, unsigned long long steps) {
        cuemu::MrgWords words = s;
        words = cuemu::jump(words, sequences, steps);
        s = words;
    }
    /* From 1 to the first modulus. */
    double next() {
        constexpr long long M = cuemu::MRG_MODULI[0], N = cuemu::MRG_MODULI[1];
        unsigned *a = s.word[0], *b = s.word[1];
        long long p = (1403580LL * a[1] + 810728 * (M - a[0])) % M,
                  q = (527612LL * b[2] + 1370589 * (N - b[0])) % N;
        a[0] = a[1], a[1] = a[2], a[2] = (unsigned)p;
        b[0] = b[1], b[1] = b[2], b[2] = (unsigned)q;
        return (double)(p > q ? p - q : p - q + M);
    }
    unsigned bits() { return (unsigned)(next() * 1.000000048662); }
    double fine_uniform() { return next() * 2.3283065498378288e-10; }
    double uniform_double() { return fine_uniform(); }
    float uniform() { return (float)fine_uniform(); }

    cuemu::MrgWords s;
};
