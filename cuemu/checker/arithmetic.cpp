#include "arithmetic.h"

#include <algorithm>

#include "../runtime/format.h"
#include "modes.h"
#include "order.h"

namespace cuemu {
namespace {

struct Operands {
    CheckPlace place;
    const TypeDescriptor *types[2]; /* an overflow has only the first */
};

/* An overflow alone is no finding: it wraps around on both sides, and hashes count on that. */
struct Overflow {
    const Site *site;
    const TypeDescriptor *type;
    uintptr_t left, right;
    uint32_t block_began;
    char sign;
} overflows[MAX_THREADS];

void note_overflow(const Operands &operands, uintptr_t left, char sign, uintptr_t right) {
    if (!is_in_kernel()) return;
    overflows[place.thread] = {users_site(), operands.types[0],  left,
                               right,        order.block->began, sign};
}

bool is_new_difference() {
    return is_in_kernel() && modes.sanitize && !count_again(Cause::differs, users_site());
}

} // namespace

long long TypeDescriptor::value_of(uintptr_t passed) const {
    int spare_bits = 64 - (1 << std::min(info / 2, 6));
    return info % 2 ? (long long)(passed << spare_bits) >> spare_bits : (long long)passed;
}

Finding blamed_on_overflow(Finding finding) {
    const Overflow &last = overflows[place.thread];
    if (last.block_began != order.block->began) return finding;
    finding.cause = Cause::index_overflow;
    finding.summary += formatted(", after an index of type %s overflowed", last.type->name);
    finding.fix = "An int holds at most 2147483647, and then turns negative. Do the arithmetic in "
                  "64 bits, by making its first\n"
                  "operand a size_t, as in (size_t)row * width.";
    finding.mentions.push_back(
        mention_here(formatted("%lld %c %lld overflows", last.type->value_of(last.left), last.sign,
                               last.type->value_of(last.right)),
                     last.site));
    return finding;
}

} // namespace cuemu

using namespace cuemu;

extern "C" void __ubsan_handle_add_overflow(const Operands *operands, uintptr_t a, uintptr_t b) {
    note_overflow(*operands, a, '+', b);
}
extern "C" void __ubsan_handle_sub_overflow(const Operands *operands, uintptr_t a, uintptr_t b) {
    note_overflow(*operands, a, '-', b);
}
extern "C" void __ubsan_handle_mul_overflow(const Operands *operands, uintptr_t a, uintptr_t b) {
    note_overflow(*operands, a, '*', b);
}
extern "C" void __ubsan_handle_negate_overflow(const Operands *operands, uintptr_t a) {
    note_overflow(*operands, 0, '-', a);
}
/* The division that follows ends the program. */
extern "C" void __ubsan_handle_divrem_overflow(const Operands *, uintptr_t, uintptr_t) {}

extern "C" void __ubsan_handle_float_cast_overflow(const Operands *operands, uintptr_t) {
    if (!is_new_difference()) return;
    add_finding({Cause::differs,
                 formatted("a %s is converted to %s, which cannot hold it",
                           operands->types[0]->name, operands->types[1]->name),
                 "",
                 "C leaves the result open, and a card's differs from the one here. Bring the "
                 "value into range first, with fminf\n"
                 "and fmaxf, and look out for NaN.",
                 {mention_here("conversion", users_site())}});
}

extern "C" void __ubsan_handle_shift_out_of_bounds(const Operands *operands, uintptr_t,
                                                   uintptr_t by) {
    if (!is_new_difference()) return;
    add_finding({Cause::differs,
                 formatted("a value of type %s is shifted by %lld bits", operands->types[0]->name,
                           operands->types[1]->value_of(by)),
                 "",
                 "C leaves the result open: a card shifts every bit out, and the CPU does not. "
                 "Shift by less than the type's\n"
                 "width, or use a wider type, as in 1ULL << n.",
                 {mention_here("shift", users_site())}});
}
