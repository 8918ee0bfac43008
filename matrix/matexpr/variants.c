#include "variants.h"

static const mat_variant table[MAT_VARIANTS] = {
    {"2(A^2 + B)(2B - A)", {-1, 1}},       /* 1 */
    {"3A - (A + 2B)B^2", {-10, 10}},       /* 2 */
    {"3A^2 - (A + 2B)B", {0, 1}},          /* 3 */
    {"(A - 2B^2)(2A + B^3)", {-10, 0}},    /* 4 */
    {"2(A - B)(A^2 + B)", {-100, 100}},    /* 5 */
    {"(A - B)^2A + 2B", {-1, 1}},          /* 6 */
    {"(A^2 - B^2)(A + B^2)", {-10, 5}},    /* 7 */
    {"2(A - B)(A^2 + B)", {-3, 3}},        /* 8 */
    {"2A - (A^2 + B)B", {-2, 2}},          /* 9 */
    {"2(A - 2B) + A^3B", {-1000, 1000}},   /* 10 */
    {"(A - B)A^2 + 3B", {-30, 10}},        /* 11 */
    {"3(A^2 + B^2) - 2AB", {-10, 30}},     /* 12 */
    {"2A^3 + 3B(AB - 2A)", {-10, 50}},     /* 13 */
    {"A(A^2 - B) - 2(B + A)", {0, 50}},    /* 14 */
    {"(2A - B)(3A + B) - 2A^2B", {0, 10}}, /* 15 */
    {"A(3A - B^2) + 2B", {-10, 10}},       /* 16 */
    {"(2A - B^3) - 4AB", {-0.1, 0.1}},     /* 17 */
    {"(3A + AB) - 2A^2", {-0.01, 0.01}},   /* 18 */
    {"3A^2B - 4A", {-10, 40}},             /* 19 */
    {"2(A - B)A^2 - B", {-40, 40}},        /* 20 */
    {"(3A - B^3) - A^2B", {-7, 7}},        /* 21 */
    {"(2A - B)(3A + B^2)", {-8, 8}},       /* 22 */
    {"(A - 3B^2) - AB", {-5, 11}},         /* 23 */
    {"(AB - BA)^2", {-1.8, 3.5}},          /* 24 */
    {"(A - 3B)^2 - AB^2", {-1.4, 1.8}},    /* 25 */
};

mat_variant mat_variant_number(int variant) { return table[variant - 1]; }

void mat_list_variants(FILE *out) {
    fprintf(out, "%7s  %-28s %s\n", "variant", "D", "range of A and B");
    for (int i = 0; i < MAT_VARIANTS; i++)
        fprintf(out, "%7d  %-28s %g:%g\n", i + 1, table[i].expression, table[i].range.low,
                table[i].range.high);
}
