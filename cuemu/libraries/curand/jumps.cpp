/* A step of these generators is a matrix, so any number of steps is a product of its squares. */
#include <array>
#include <vector>

#include "include/cuemu/generators.h"

namespace cuemu {
namespace {

constexpr int XORWOW_SEQUENCE = 67, MRG_SEQUENCE = 76;

/* Over the field of two elements. A row is what becomes of one bit. */
struct XorwowMatrix {
    std::array<XorwowWords, 160> rows;

    static XorwowMatrix step() {
        XorwowMatrix matrix;
        for (int bit = 0; bit < 160; bit++) {
            curandStateXORWOW state{};
            state.v.word[bit / 32] = 1U << bit % 32;
            state.bits();
            matrix.rows[bit] = state.v;
        }
        return matrix;
    }
    XorwowWords apply(XorwowWords words) const {
        XorwowWords sum = {};
        for (int word = 0; word < 5; word++)
            for (unsigned rest = words.word[word]; rest; rest &= rest - 1)
                for (int i = 0; i < 5; i++)
                    sum.word[i] ^= rows[32 * word + __builtin_ctz(rest)].word[i];
        return sum;
    }
};

/* A row is what becomes of one word of each recurrence. */
struct MrgMatrix {
    std::array<MrgWords, 3> rows;

    static MrgMatrix step() {
        MrgMatrix matrix;
        for (int word = 0; word < 3; word++) {
            curandStateMRG32k3a state{};
            state.s.word[0][word] = state.s.word[1][word] = 1;
            state.next();
            matrix.rows[word] = state.s;
        }
        return matrix;
    }
    MrgWords apply(MrgWords words) const {
        MrgWords sum = {};
        for (int half = 0; half < 2; half++)
            for (int word = 0; word < 3; word++)
                for (int i = 0; i < 3; i++)
                    sum.word[half][i] = (unsigned)(((unsigned long long)words.word[half][word] *
                                                        rows[word].word[half][i] +
                                                    sum.word[half][i]) %
                                                   MRG_MODULI[half]);
        return sum;
    }
};

template <class Matrix, int SEQUENCE, class Words>
Words jump_by(Words words, unsigned long long sequences, unsigned long long steps) {
    static const std::vector<Matrix> &squares = *[] {
        auto *all = new std::vector<Matrix>(SEQUENCE + 64, Matrix::step());
        for (size_t i = 1; i < all->size(); i++)
            for (size_t row = 0; row < (*all)[i].rows.size(); row++)
                (*all)[i].rows[row] = (*all)[i - 1].apply((*all)[i - 1].rows[row]);
        return all;
    }();
    for (; sequences; sequences &= sequences - 1)
        words = squares[SEQUENCE + __builtin_ctzll(sequences)].apply(words);
    for (; steps; steps &= steps - 1) words = squares[__builtin_ctzll(steps)].apply(words);
    return words;
}

} // namespace

XorwowWords jump(XorwowWords words, unsigned long long sequences, unsigned long long steps) {
    return jump_by<XorwowMatrix, XORWOW_SEQUENCE>(words, sequences, steps);
}

MrgWords jump(MrgWords words, unsigned long long sequences, unsigned long long steps) {
    return jump_by<MrgMatrix, MRG_SEQUENCE>(words, sequences, steps);
}

/* Newton's method on the logarithm of the smaller tail, which is concave. */
double inverse_normal(double probability) {
    double tail = fmin(probability, 1 - probability), x = -sqrt(-2 * log(tail));
    for (int step = 0; step < 7; step++) {
        double below = erfc(-x / M_SQRT2) / 2;
        x -= log(below / tail) * below * sqrt(2 * M_PI) * exp(x * x / 2);
    }
    return probability < 0.5 ? x : -x;
}

} // namespace cuemu
