/* Three things notice them: a canary behind the array, gcc's check of an index, and its stack
 * protector. */
#include "arrays.h"

#include <algorithm>
#include <cstdlib>

#include "../runtime/format.h"
#include "arithmetic.h"
#include "modes.h"
#include "source.h"

namespace cuemu {
namespace {

struct CanaryContents {
    uintptr_t mark;
    const char *name;
    size_t bytes;
};

/* The compiler's check gives an array's type but not its name, so that is taken from the source. */
std::string arrays_on_line(const Site &site) {
    std::string names;
    for (const std::string &name : indexed_names(site)) {
        if (!is_declared_as_array(site, name)) continue;
        const char *space = "local array";
        for (const Region *region : all_regions())
            if (region->name == name && is_declared(region->space))
                space = region->is_shared() ? "shared variable" : "global variable";
        names += formatted("%sthe %s '%s'", names.empty() ? "" : " or ", space, name.c_str());
    }
    return names.empty() ? "an array" : names;
}

} // namespace

void Canary::arm(const char *array_name, size_t array_bytes) {
    CanaryContents contents = {mark_for(this), array_name, array_bytes};
    static_assert(sizeof contents == sizeof bytes);
    memcpy(bytes, &contents, sizeof contents);
}

Canary::~Canary() { explicit_bzero(bytes, sizeof(uintptr_t)); }

void report_canary(const void *address, Kind kind, const void *frame) {
    CanaryContents canary;
    memcpy(&canary, address, sizeof canary);
    end_launch_with({Cause::out_of_bounds,
                     formatted("a %s past the end of local memory", action_of(kind)),
                     formatted("byte %zu of the local array '%s' of %zu bytes", canary.bytes,
                               canary.name, canary.bytes),
                     "An array of N has the indices 0 to N - 1. Check the loop's end, and the "
                     "count that is passed with it.",
                     {mention_here(kind, users_site(frame))}},
                    cudaErrorIllegalAddress);
}

} // namespace cuemu

/* An index that -fsanitize=bounds has found too large. */
struct BoundsFailure {
    cuemu::CheckPlace place;
    const cuemu::TypeDescriptor *array, *index;
};

extern "C" void __ubsan_handle_out_of_bounds(const BoundsFailure *failure, uintptr_t value) {
    using namespace cuemu;
    if (!is_in_kernel() || !modes.sanitize) return;
    const Site *site = users_site();
    long long index = failure->index->value_of(value);
    end_launch_with(blamed_on_overflow({Cause::out_of_bounds,
                                        formatted("the index %lld is outside an array of type %s",
                                                  index, failure->array->name),
                                        arrays_on_line(*site),
                                        "An array of N has the indices 0 to N - 1, in each "
                                        "dimension. Compare its size with the "
                                        "block's, and the\n"
                                        "loop's end.",
                                        {mention_here(formatted("index %lld", index), site)}}),
                    cudaErrorIllegalAddress);
}

extern "C" void cuemu_stack_smashed() {
    using namespace cuemu;
    if (!is_in_kernel()) {
        report_fault("the host code wrote past a local array, in the function that ends at %s.",
                     site_at(__builtin_return_address(0))->text().c_str());
        abort();
    }
    end_launch_with(
        {Cause::out_of_bounds,
         "a write past the end of a local array, through a pointer",
         "",
         "Check the functions that are given a local array of this one, and the count that they "
         "are given.",
         {mention_here("noticed as this function returns", site_at(__builtin_return_address(0)))}},
        cudaErrorIllegalAddress);
}
