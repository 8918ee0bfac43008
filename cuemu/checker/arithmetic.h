/* What gcc's checks of arithmetic notice in a kernel. */
#pragma once

#include "findings.h"

namespace cuemu {

/* How those checks describe a type. */
struct TypeDescriptor {
    uint16_t kind, info; /* of an integer: log2 of its bits, times 2, plus 1 if it is signed */
    char name[1];

    long long value_of(uintptr_t passed) const;
};

struct CheckPlace {
    const char *file;
    uint32_t line, column;
};

/* If the running thread has overflowed an integer, makes that the cause of its bad access. */
Finding blamed_on_overflow(Finding finding);

} // namespace cuemu
