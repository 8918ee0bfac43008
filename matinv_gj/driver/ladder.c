#include "../rungs/inverse.h"
#include "lab.h"

static int two_pass(const inverse_call *c) { return c->f64 ? two_pass_f64(c) : two_pass_f32(c); }
static int textbook(const inverse_call *c) { return c->f64 ? textbook_f64(c) : textbook_f32(c); }
static int in_place(const inverse_call *c) { return c->f64 ? in_place_f64(c) : in_place_f32(c); }

/* [A | I] and a column of factors; or the factors and a list of exchanges. */
static size_t augmented_bytes(size_t n, bool f64) { return (2 * n * n + n) * element_bytes(f64); }
static size_t in_place_bytes(size_t n, bool f64) { return n * (element_bytes(f64) + sizeof(int)); }

const inverse_kernel two_pass_kernel = {augmented_bytes, two_pass, NULL};
const inverse_kernel textbook_kernel = {augmented_bytes, textbook, NULL};
const inverse_kernel in_place_kernel = {in_place_bytes, in_place, NULL};

/* The starter has no inverse_kernel: it is the student's `solve`. */
const lab_rung inverse_ladder[] = {
    {"two-pass", "[A | I], forward and then backward", &two_pass_kernel, 10, false},
    {"textbook", "[A | I], a whole column at a time", &textbook_kernel, 10, false},
    {"in-place", "the inverse grows where A was", &in_place_kernel, 7, false},
    {"tuned", "panels in registers, updates as products", &tuned_kernel, 4.5, false},
    {"starter", "your own starter.cu; runs only when named", NULL, 10, true},
    {0}};
