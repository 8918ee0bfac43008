/* The checked build is not optimised, and a card's is. So this does on paper what nvcc would do:
 * it fuses multiplications into sums, lifts fixed work out of loops, unrolls short ones, and steps
 * addresses on without working them out again. */
#pragma once

#include "cost.h"
#include "gimple.h"

typedef struct {
    arithmetic_cost cost;
    int step; /* in which that cost is paid */
} charge;

/* One for each statement. The caller frees them. */
charge *charge_statements(const function *f);
