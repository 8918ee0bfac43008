#include "../rungs/inverse.h"
#include "lab.h"

/* The starter has no inverse_kernel: it is the student's `solve`. */
const lab_rung inverse_ladder[] = {
    {"two-pass", "[A | I], forward and then backward", &two_pass_kernel, 10, false},
    {"textbook", "[A | I], a whole column at a time", &textbook_kernel, 10, false},
    {"in-place", "the inverse grows where A was", &in_place_kernel, 7, false},
    {"tuned", "panels in registers, updates as products", &tuned_kernel, 4.5, false},
    {"starter", "your own starter.cu; runs only when named", NULL, 10, true},
    {0}};
