/* The direction vectors of Sobol's sequences. */
#pragma once

namespace cuemu {

constexpr unsigned SOBOL_DIMENSIONS = 20000;

/* A vector for each bit of a word, for each dimension. The argument gives only the type. */
unsigned *sobol_directions(unsigned word);
unsigned long long *sobol_directions(unsigned long long word);

} // namespace cuemu
