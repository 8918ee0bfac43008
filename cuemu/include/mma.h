/* wmma: a warp multiplies small matrices, of which each lane holds a fragment. The lanes hold the
 * same elements as an H100's do. Sums are made in order, and a card's last bits may differ. */
#pragma once

#include "cuda_bf16.h"

namespace nvcuda::wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}
} // namespace nvcuda::wmma

namespace cuemu {

struct Cell {
    int row, column;
};

template <class Element> struct Stored { using Type = Element; };
template <> struct Stored<nvcuda::wmma::precision::tf32> { using Type = float; };

/* The lanes form 8 lines of 4. Each lane holds `run` neighbours along a line, and the pattern
 * repeats `steps` times along and as often as it takes across. With `in_pairs`, it goes across
 * first. */
CUEMU_UNWATCHED Cell held_cell(int i, int run, int steps, bool in_pairs, bool lines_are_rows) {
    int piece = i / run, step = in_pairs ? piece / 2 % steps : piece % steps;
    int band = in_pairs ? piece % 2 + piece / (2 * steps) * 2 : piece / steps;
    int line = lane() / 4 + 8 * band, along = run * (lane() % 4 + 4 * step) + i % run;
    return lines_are_rows ? Cell{line, along} : Cell{along, line};
}

template <class Element> CUEMU_UNWATCHED auto as_factor(const Element &x) {
    if constexpr (__is_same(Element, float))
        return __builtin_bit_cast(float, __builtin_bit_cast(unsigned, x) & ~0x1FFFU);
    else if constexpr (__is_class(Element))
        return widened(x.__x, __is_same(Element, __half) ? 10 : 7);
    else return +x;
}

} // namespace cuemu

namespace nvcuda::wmma {

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout = void>
struct fragment {
    using element_type = Element;
    using storage_element_type = typename cuemu::Stored<Element>::Type;

    static constexpr bool is_a = __is_same(Use, matrix_a), is_sum = __is_same(Use, accumulator);
    static constexpr int bytes = sizeof(storage_element_type);
    static constexpr bool has_usual_shape =
        Depth == 16 && Rows * Columns == 256 && Rows >= 8 && Columns >= 8;
    static_assert((has_usual_shape && bytes <= (is_sum ? 4 : 2)) ||
                      (Rows == 16 && Columns == 16 && Depth == 8 &&
                       (is_sum ? __is_same(Element, float)
                               : __is_same(Element, precision::tf32))) ||
                      (Rows == 8 && Columns == 8 && Depth == 4 && bytes == 8),
                  "cuemu: tensor cores take 16x16x16, 32x8x16 or 8x32x16 in half, bfloat16 or "
                  "char, 16x16x8 in tf32, or 8x8x4 in double");
    static_assert(is_sum == __is_same(Layout, void),
                  "cuemu: matrix_a and matrix_b need row_major or col_major, and an accumulator "
                  "takes neither");

    /* A factor in half repeats its elements to make 16. */
    static constexpr int distinct =
        (is_sum ? Rows * Columns : (is_a ? Rows : Columns) * Depth) / 32;
    enum {
        num_elements = !is_sum && __is_same(Element, __half) ? 16 : distinct,
        num_storage_elements = num_elements
    };

    CUEMU_UNWATCHED static cuemu::Cell cell(int i) {
        if (is_sum)
            return Rows < Columns ? cuemu::held_cell(i, 2, 1, true, false)
                                  : cuemu::held_cell(i, 2, Columns / 8, true, true);
        constexpr int run = bytes < 4 ? 4 / bytes : 1;
        return cuemu::held_cell(i % distinct, run, Depth / (4 * run),
                                is_a ? Rows > 8 : Columns == 32, is_a);
    }
    static size_t offset(int i, unsigned stride, bool by_rows) {
        cuemu::Cell at = cell(i);
        return by_rows ? (size_t)at.row * stride + at.column : (size_t)at.column * stride + at.row;
    }

    storage_element_type x[num_elements];
};

#define CUEMU_FRAGMENT                                                                             \
    template <class Use, int Rows, int Columns, int Depth, class Element, class Layout>
#define CUEMU_PART fragment<Use, Rows, Columns, Depth, Element, Layout>

CUEMU_FRAGMENT void fill_fragment(CUEMU_PART &part,
                                  const typename CUEMU_PART::storage_element_type &value) {
    for (auto &element : part.x) element = value;
}

CUEMU_FRAGMENT void load_matrix_sync(CUEMU_PART &part,
                                     const typename CUEMU_PART::storage_element_type *from,
                                     unsigned stride, layout_t layout) {
    cuemu::warp_meet(~0U, 0, cuemu::lane());
    for (int i = 0; i < part.distinct; i++)
        part.x[i] = from[part.offset(i, stride, layout == mem_row_major)];
    for (int i = part.distinct; i < part.num_elements; i++) part.x[i] = part.x[i - part.distinct];
}

CUEMU_FRAGMENT void load_matrix_sync(CUEMU_PART &part,
                                     const typename CUEMU_PART::storage_element_type *from,
                                     unsigned stride) {
    static_assert(!CUEMU_PART::is_sum,
                  "cuemu: loading an accumulator needs mem_row_major or mem_col_major");
    load_matrix_sync(part, from, stride,
                     __is_same(Layout, row_major) ? mem_row_major : mem_col_major);
}

CUEMU_FRAGMENT void store_matrix_sync(typename CUEMU_PART::storage_element_type *to,
                                      const CUEMU_PART &part, unsigned stride, layout_t layout) {
    static_assert(CUEMU_PART::is_sum, "cuemu: only an accumulator can be stored");
    for (int i = 0; i < part.num_elements; i++)
        to[part.offset(i, stride, layout == mem_row_major)] = part.x[i];
    cuemu::warp_meet(~0U, 0, cuemu::lane());
}
#undef CUEMU_PART
#undef CUEMU_FRAGMENT

/* The lanes put both factors together on the stack of the first, and each works out its own sums.
 */
template <int Rows, int Columns, int Depth, class Factor, class LayoutA, class LayoutB, class Sum,
          class Earlier>
__attribute__((no_sanitize("thread"))) void
mma_sync(fragment<accumulator, Rows, Columns, Depth, Sum> &sums,
         const fragment<matrix_a, Rows, Columns, Depth, Factor, LayoutA> &a,
         const fragment<matrix_b, Rows, Columns, Depth, Factor, LayoutB> &b,
         const fragment<accumulator, Rows, Columns, Depth, Earlier> &earlier,
         bool saturates = false) {
    using Number = decltype(cuemu::as_factor(a.x[0]));
    struct Whole {
        Number a[Rows][Depth], b[Columns][Depth];
    } own;
    Whole &whole = *(Whole *)cuemu::warp_meet(~0U, (unsigned long long)&own, 0).value;
    for (int i = 0; i < a.distinct; i++) {
        cuemu::Cell at = a.cell(i);
        whole.a[at.row][at.column] = cuemu::as_factor(a.x[i]);
    }
    for (int i = 0; i < b.distinct; i++) {
        cuemu::Cell at = b.cell(i);
        whole.b[at.column][at.row] = cuemu::as_factor(b.x[i]);
    }
    cuemu::warp_meet(~0U, 0, 0);
    for (int i = 0; i < sums.num_elements; i++) {
        cuemu::Cell at = sums.cell(i);
        Number dot = 0;
        for (int k = 0; k < Depth; k++) dot += whole.a[at.row][k] * whole.b[at.column][k];
        if constexpr (__is_same(Sum, int)) {
            long long total = (long long)dot + earlier.x[i];
            sums.x[i] =
                saturates && total != (int)total ? (total < 0 ? INT_MIN : INT_MAX) : (int)total;
        } else {
            sums.x[i] = dot + (Number)earlier.x[i];
        }
    }
    cuemu::warp_meet(~0U, 0, 0);
}

inline float __float_to_tf32(float x) {
    return isfinite(x) ? __uint_as_float((__float_as_uint(x) + 0x1000) & ~0x1FFFU) : x;
}

} // namespace nvcuda::wmma
