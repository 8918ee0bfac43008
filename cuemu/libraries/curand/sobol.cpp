/* Each dimension has a primitive polynomial, and odd numbers to start its recurrence from. NVIDIA
 * takes those from a table. Here they are random, so only the first two dimensions are the same. */
#include "sobol.h"

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

namespace cuemu {
namespace {

/* x to this power, modulo the polynomial. */
unsigned power_of_x(unsigned exponent, unsigned polynomial, int degree) {
    uint64_t power = 1;
    for (int bit = degree - 1; bit >= 0; bit--) {
        uint64_t square = 0;
        for (int i = 0; i < degree; i++) square |= (power >> i & 1) << 2 * i;
        power = square << (exponent >> bit & 1);
        while (power >> degree) // NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult)
            power ^= (uint64_t)polynomial << (63 - __builtin_clzll(power) - degree);
    }
    return (unsigned)power;
}

bool is_primitive(unsigned polynomial, int degree) {
    unsigned order = (1U << degree) - 1;
    if (power_of_x(order, polynomial, degree) != 1) return false;
    for (unsigned factor = 3; factor * factor <= order; factor += 2)
        if (order % factor == 0 && (power_of_x(factor, polynomial, degree) == 1 ||
                                    power_of_x(order / factor, polynomial, degree) == 1))
            return false;
    return true;
}

template <class Word> std::vector<Word> make_directions() {
    constexpr int BITS = 8 * sizeof(Word);
    std::vector<Word> all;
    all.reserve(size_t{BITS} * SOBOL_DIMENSIONS);
    std::minstd_rand random; /* every run has the same points */
    for (int bit = 0; bit < BITS; bit++) all.push_back(Word{1} << (BITS - 1 - bit));
    for (unsigned polynomial = 3; all.size() < size_t{BITS} * SOBOL_DIMENSIONS; polynomial += 2) {
        int degree = std::max(1, 31 - __builtin_clz(polynomial));
        if (!is_primitive(polynomial, degree)) continue;
        for (int bit = 0; bit < degree; bit++)
            all.push_back((Word)(random() | 1) << (BITS - 1 - bit));
        for (int bit = degree; bit < BITS; bit++) {
            Word next = all.end()[-degree] >> degree;
            for (int back = 1; back <= degree; back++)
                if (polynomial >> (degree - back) & 1) next ^= all.end()[-back];
            all.push_back(next);
        }
    }
    return all;
}

template <class Word> Word *directions() {
    static auto *all = new std::vector<Word>(make_directions<Word>());
    return all->data();
}

} // namespace

unsigned *sobol_directions(unsigned /*word*/) { return directions<unsigned>(); }
unsigned long long *sobol_directions(unsigned long long /*word*/) {
    return directions<unsigned long long>();
}

} // namespace cuemu
