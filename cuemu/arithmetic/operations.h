/* About how many of a card's instructions each of C's operations, and each of CUDA's functions,
 * becomes. */
#pragma once

#include "cost.h"
#include "gimple.h"

/* `first` is the type of the first operand. The cost has no cycles yet. */
arithmetic_cost cost_of_operation(const statement *s, value_type first, bool divisor_is_fixed);

/* Whether `word` is one of `words`, which have a space before and after each. */
bool is_among(const char *word, const char *words);
